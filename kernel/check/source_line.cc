#include "kernel/check/source_line.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <unwind.h>

#include <map>
#include <memory>
#include <span>

#include "kernel/module/loader.h"

namespace drydock {
namespace {

using Scopes = std::unique_ptr<Dwarf_Die, decltype(&free)>;

constexpr size_t kLongestChain = 16;

Dwarf_Word number(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value);
  return value;
}

CallChain look_up(Dwarf* debug, Dwarf_Addr address, bool whole_function) {
  Dwarf_Die unit;
  Dwarf_Line* row =
      dwarf_addrdie(debug, address, &unit) ? dwarf_getsrc_die(&unit, address) : nullptr;
  if (!row) return {};
  CallChain chain{{dwarf_linesrc(row, nullptr, nullptr)}};
  dwarf_lineno(row, &chain.front().line);

  // The first call follows an inlined function to its definition; the second gives its callers.
  Dwarf_Die* found = nullptr;
  if (dwarf_getscopes(&unit, address, &found) <= 0) return chain;
  const Scopes innermost(found, free);
  const int depth = dwarf_getscopes_die(innermost.get(), &found);
  Dwarf_Files* files = nullptr;
  if (depth <= 0) return chain;
  const Scopes scopes(found, free);
  dwarf_getsrcfiles(&unit, &files, nullptr);
  for (Dwarf_Die& scope : std::span(found, depth)) {
    if (whole_function && dwarf_tag(&scope) == DW_TAG_subprogram && dwarf_decl_file(&scope))
      return {{dwarf_decl_file(&scope), static_cast<int>(number(scope, DW_AT_decl_line))}};
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
    // A function that the compiler has split in two seems to be called by its own first line.
    if (number(scope, DW_AT_call_line) == number(scope, DW_AT_decl_line)) continue;
    if (const char* file = dwarf_filesrc(files, number(scope, DW_AT_call_file), nullptr, nullptr))
      chain.push_back({file, static_cast<int>(number(scope, DW_AT_call_line))});
  }
  return chain;
}

void append_lines(CallChain& chain, const char* code, bool whole_function = false) {
  const LoadedModule* module = module_containing(code);
  if (!module) return;
  // A fault in a driver's fast path comes here for every frame.
  static std::map<std::pair<std::string, uintptr_t>, CallChain> known;
  const uintptr_t address = reinterpret_cast<uintptr_t>(code) - module->base;
  const auto [entry, is_new] = known.try_emplace({module->file.path(), address});
  if (is_new) {
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> debug(
        dwarf_begin_elf(module->file.elf(), DWARF_C_READ, nullptr), dwarf_end);
    entry->second = look_up(debug.get(), address, whole_function);
    std::erase_if(entry->second, [headers = module->file.info("headers")](const SourceLine& each) {
      return each.file.starts_with(headers);
    });
  }
  chain.insert(chain.end(), entry->second.begin(), entry->second.end());
}

}  // namespace

// A return address may already belong to the line after the call.
CallChain driver_lines_of(const Site& site) {
  CallChain chain;
  if (site.inner) append_lines(chain, site.inner - 1, site.is_function());
  if (site.inner && site.outer) append_lines(chain, site.outer - 1);
  return chain;
}

CallChain calling_driver_lines() {
  CallChain chain;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* data) {
        CallChain& lines = *static_cast<CallChain*>(data);
        int faulted = 0;
        const uintptr_t address = _Unwind_GetIPInfo(frame, &faulted);
        if (address) append_lines(lines, reinterpret_cast<const char*>(address - !faulted));
        // Beyond an interrupt's frame are lines that only a hang could be blamed on.
        const auto boundary = reinterpret_cast<uintptr_t>(cpu.interrupt_frame);
        const bool left_interrupt =
            boundary && _Unwind_GetCFA(frame) - boundary <= 2 * sizeof(void*);
        return lines.size() >= kLongestChain || (left_interrupt && !lines.empty())
                   ? _URC_NORMAL_STOP
                   : _URC_NO_REASON;
      },
      &chain);
  return chain;
}

}  // namespace drydock
