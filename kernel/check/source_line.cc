#include "kernel/check/source_line.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <execinfo.h>

#include <array>
#include <map>
#include <memory>
#include <span>

#include "kernel/module/loader.h"

namespace drydock {
namespace {

using Scopes = std::unique_ptr<Dwarf_Die, decltype(&free)>;

Dwarf_Word number(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
  return value;
}

SourceLine look_up(Dwarf* debug, Dwarf_Addr address, const std::string& headers) {
  Dwarf_Die unit;
  Dwarf_Line* row =
      dwarf_addrdie(debug, address, &unit) ? dwarf_getsrc_die(&unit, address) : nullptr;
  if (!row) return {};
  SourceLine place{dwarf_linesrc(row, nullptr, nullptr)};
  dwarf_lineno(row, &place.line);

  // The first call follows an inlined function to its definition; the second gives its callers.
  Dwarf_Die* found = nullptr;
  if (dwarf_getscopes(&unit, address, &found) <= 0) return place;
  const Scopes innermost(found, free);
  const int depth = dwarf_getscopes_die(innermost.get(), &found);
  Dwarf_Files* files = nullptr;
  if (depth <= 0) return place;
  const Scopes scopes(found, free);
  dwarf_getsrcfiles(&unit, &files, nullptr);
  for (Dwarf_Die& scope : std::span(found, depth)) {
    if (!place.file.starts_with(headers)) return place;
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
    place = {dwarf_filesrc(files, number(scope, DW_AT_call_file), nullptr, nullptr),
             static_cast<int>(number(scope, DW_AT_call_line))};
  }
  return {};
}

}  // namespace

SourceLine driver_line_of(const void* code) {
  const LoadedModule* module = module_containing(code);
  if (!module) return {};
  // A fault in a driver's fast path comes here for every frame.
  static std::map<std::pair<std::string, uintptr_t>, SourceLine> known;
  const uintptr_t address = reinterpret_cast<uintptr_t>(code) - module->base;
  const auto [entry, is_new] = known.try_emplace({module->file.path(), address});
  if (is_new) {
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> debug(
        dwarf_begin_elf(module->file.elf(), DWARF_C_READ, nullptr), dwarf_end);
    entry->second = look_up(debug.get(), address, module->file.info("headers"));
  }
  return entry->second;
}

SourceLine calling_driver_line() {
  std::array<void*, 64> frames{};
  for (void* frame : std::span(frames.data(), backtrace(frames.data(), frames.size()))) {
    // A return address may already belong to the line after the call.
    if (SourceLine place = driver_line_of(static_cast<char*>(frame) - 1); place.line) return place;
  }
  return {};
}

}  // namespace drydock
