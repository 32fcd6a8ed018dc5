#include "tools/drydock/sweep/coverage.h"

#include <elfutils/libdw.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <csignal>

#include "kernel/module/loader.h"
#include "tools/drydock/sweep/shared.h"

namespace drydock {
namespace {

constexpr uint8_t kBreakpoint = 0xcc;
constexpr uintptr_t kHostPage = 4096;
constexpr size_t kMostModules = 32;
constexpr size_t kLargestCode = 4 << 20;

struct Shared {
  struct Module {
    std::array<char, PATH_MAX> path;
    std::array<bool, kLargestCode> hit;  // By address in the file.
  };
  std::atomic_flag busy;
  std::array<Module, kMostModules> modules;
};

struct Breakpoint {
  uint8_t* code;
  bool* hit;
  uint8_t original;
};

Shared* shared;
std::vector<Breakpoint> breakpoints;  // By address.

// Calls visit(address, file, line) for the start of each of the driver's own statements.
template <class Visit>
void for_each_statement(const ModuleFile& module, Visit visit) {
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> debug(
      dwarf_begin_elf(module.elf(), DWARF_C_READ, nullptr), dwarf_end);
  const std::string headers = module.info("headers");
  // The compiler's constructors, which register globals, claim to be a file's last line.
  std::vector<ModuleFile::Symbol> generated = module.symbols(true);
  std::erase_if(generated, [](const auto& each) { return !each.name.starts_with("_sub_"); });
  Dwarf_Die unit;
  for (Dwarf_CU* next = nullptr;
       debug && !dwarf_get_units(debug.get(), next, &next, nullptr, nullptr, &unit, nullptr);) {
    Dwarf_Lines* rows = nullptr;
    size_t count = 0;
    dwarf_getsrclines(&unit, &rows, &count);
    for (size_t i = 0; i < count; ++i) {
      Dwarf_Line* row = dwarf_onesrcline(rows, i);
      Dwarf_Addr address = 0;
      int line = 0;
      bool is_statement = false;
      bool is_end = false;
      dwarf_lineaddr(row, &address);
      dwarf_lineno(row, &line);
      dwarf_linebeginstatement(row, &is_statement);
      dwarf_lineendsequence(row, &is_end);
      const std::string_view file = dwarf_linesrc(row, nullptr, nullptr);
      if (is_statement && !is_end && address < kLargestCode && !file.starts_with(headers) &&
          std::ranges::none_of(
              generated, [=](const auto& each) { return address - each.address < each.size; }))
        visit(address, file, line);
    }
  }
}

Shared::Module* record_for(const std::string& path) {
  while (shared->busy.test_and_set()) {
  }
  auto* found = std::ranges::find_if(shared->modules, [&](const Shared::Module& each) {
    return !each.path[0] || each.path.data() == path;
  });
  if (found != shared->modules.end()) path.copy(found->path.data(), found->path.size() - 1);
  shared->busy.clear();
  return found == shared->modules.end() ? nullptr : found;
}

void on_trap(int /*signal*/, siginfo_t* /*info*/, void* context) {
  greg_t& next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  auto* code = reinterpret_cast<uint8_t*>(--next);
  const auto found = std::ranges::lower_bound(breakpoints, code, {}, &Breakpoint::code);
  if (found == breakpoints.end() || found->code != code) std::abort();
  *found->hit = true;
  *code = found->original;
}

}  // namespace

void start_coverage() {
  shared = &make_shared_with_children<Shared>();
  struct sigaction action{};
  action.sa_sigaction = on_trap;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGTRAP, &action, nullptr);
}

void cover(const LoadedModule& module) {
  Shared::Module* record = record_for(module.file.path());
  if (!record) return;
  std::vector<uint8_t*> places;
  for_each_statement(module.file, [&](Dwarf_Addr address, std::string_view, int) {
    if (!record->hit[address]) places.push_back(reinterpret_cast<uint8_t*>(module.base + address));
  });
  if (places.empty()) return;
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  uint8_t* first_page = places.front() - reinterpret_cast<uintptr_t>(places.front()) % kHostPage;
  mprotect(first_page, places.back() + 1 - first_page, PROT_READ | PROT_WRITE | PROT_EXEC);
  for (uint8_t* code : places) {
    breakpoints.push_back({code, &record->hit[reinterpret_cast<uintptr_t>(code) - module.base],
                           std::exchange(*code, kBreakpoint)});
  }
  std::ranges::sort(breakpoints, {}, &Breakpoint::code);
}

void stop_covering(const LoadedModule& module) {
  std::erase_if(breakpoints,
                [&](const Breakpoint& each) { return module_containing(each.code) == &module; });
}

void lift_spent_breakpoints() {
  std::erase_if(breakpoints, [](const Breakpoint& each) {
    const bool spent = *each.hit;
    if (spent) *each.code = each.original;
    return spent;
  });
}

Coverage collect_coverage() {
  Coverage lines;
  for (const Shared::Module& each : shared->modules) {
    if (!each.path[0]) break;
    for_each_statement(ModuleFile(each.path.data()),
                       [&](Dwarf_Addr address, std::string_view file, int line) {
                         lines[std::string(file)][line] |= each.hit[address];
                       });
  }
  return lines;
}

}  // namespace drydock
