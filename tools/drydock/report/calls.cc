// The compiler leaves 16 unused bytes before each function of a module, and two no-ops at its
// start. A recording turns those into a jump back, and a call of on_entry().
#include "tools/drydock/report/calls.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "kernel/check/source_line.h"
#include "kernel/module/loader.h"
#include "soc/bytes.h"

namespace drydock {

// The stack, as on_entry() leaves it.
struct EntryFrame {
  std::array<uintptr_t, 6> arguments;
  std::array<uintptr_t, 4> other_registers;
  uintptr_t function;
  uintptr_t return_address;
};

extern "C" void drydock_on_entry();
extern "C" [[gnu::used]] void drydock_entered(const EntryFrame& frame);

// A caller in the same file may count on any register that the function leaves alone.
asm(R"(
  .pushsection .text
  .globl drydock_on_entry
  .hidden drydock_on_entry
drydock_on_entry:
  .irp name, rbp, rax, r11, r10, r9, r8, rcx, rdx, rsi, rdi
  push %\name
  .endr
  mov %rsp, %rbp
  mov %rsp, %rdi
  and $-16, %rsp
  call drydock_entered
  mov %rbp, %rsp
  .irp name, rdi, rsi, rdx, rcx, r8, r9, r10, r11, rax, rbp
  pop %\name
  .endr
  addq $2, (%rsp)
  ret
  .popsection
)");

namespace {

constexpr size_t kRoomBefore = 16;
constexpr uint8_t kNoOp = 0x90;
constexpr uint8_t kCallRelative = 0xe8;
// call *-16(%rip), which is the first 8 bytes of the room; and at the function, jmp to that call.
constexpr std::array<uint8_t, 8> kHook{0xff, 0x15, 0xf0, 0xff, 0xff, 0xff, 0xeb, 0xf8};
constexpr uintptr_t kHostPage = 4096;
constexpr size_t kMostElements = 64;

CallWatcher* watcher;

template <class T>
T peek(uintptr_t address) {
  return soc::load<T>(reinterpret_cast<const void*>(address));
}

bool is_direct(uintptr_t function, uintptr_t return_address) {
  return peek<uint8_t>(return_address - 5) == kCallRelative &&
         return_address + peek<int32_t>(return_address - 4) == function;
}

bool has_slots(const Type& type) {
  return std::ranges::any_of(
      type.members, [](const Type::Member& each) { return each.type->points_to(Type::kFunction); });
}

// Finds the members of structs that point to one function.
struct SlotSearch {
  DebugInfo& info;
  uintptr_t function;
  std::set<std::string> slots;
  std::set<std::string> tables;

  // With `follow`, also in the tables that this points to.
  void search(const Type& type, uintptr_t address, bool follow) {
    if (!type.size || !DebugInfo::is_readable(address, type.size)) return;
    if (type.kind == Type::kArray) {
      for (size_t i = 0; i < std::min(type.length(), kMostElements); ++i)
        search(type.target->plain(), address + i * type.target->size, follow);
    }
    if (type.kind != Type::kStruct) return;
    for (const Type::Member& member : type.members) {
      const uintptr_t at = address + member.offset;
      if (member.type->points_to(Type::kFunction)) {
        if (peek<uintptr_t>(at) == function) found(type, member, at);
      } else if (!member.type->points_to(Type::kStruct)) {
        search(member.type->plain(), at, follow);
      } else if (const Type& table = info.pointee(*member.type); follow && has_slots(table)) {
        search(table, peek<uintptr_t>(at), false);
      }
    }
  }

  void found(const Type& type, const Type::Member& member, uintptr_t address) {
    const size_t space = type.name.find(' ');
    slots.insert((space == std::string::npos ? "" : type.name.substr(space + 1) + ".") +
                 member.name);
    if (const std::string table = info.symbol_at(address); !table.empty()) tables.insert(table);
  }

  // A method is usually given its object, and that says which table it came from.
  void search_all(const ModuleInfo::Function& called, std::span<const uintptr_t> arguments) {
    for (size_t i = 0; i < std::min(called.parameters.size(), arguments.size()); ++i) {
      if (called.parameters[i]->points_to(Type::kStruct))
        search(info.pointee(*called.parameters[i]), arguments[i], true);
    }
    if (!slots.empty()) return;
    for (const ModuleInfo& module : info.modules()) {
      for (const auto& [address, variable] : module.variables)
        search(variable.type->plain(), address, false);
    }
    const module& self = *module_containing(reinterpret_cast<const void*>(function))->self;
    if (reinterpret_cast<uintptr_t>(self.init) == function) slots.insert("module.init");
    if (reinterpret_cast<uintptr_t>(self.exit) == function) slots.insert("module.exit");
  }
};

std::string one_of(const std::set<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : " or ") + name;
  return text;
}

bool is_exported(uintptr_t function, const std::string& name) {
  const LoadedModule& owner = *module_containing(reinterpret_cast<const void*>(function));
  return std::ranges::count(owner.file.all_info("export"), name);
}

}  // namespace

void drydock_entered(const EntryFrame& frame) {
  if (!is_direct(frame.function, frame.return_address))
    watcher->entered(frame.function, frame.return_address, frame.arguments);
}

CallWatcher::CallWatcher(DebugInfo& info, std::function<void(const Call&)> on_call)
    : info_(info), on_call_(std::move(on_call)) {
  watcher = this;
}

void CallWatcher::hook(const ModuleInfo& module) {
  if (module.functions.empty()) return;
  const uintptr_t start = (module.functions.begin()->first - kRoomBefore) & -kHostPage;
  const size_t size = module.functions.rbegin()->first + 2 - start;
  mprotect(reinterpret_cast<void*>(start), size, PROT_READ | PROT_WRITE);
  for (const auto& [address, function] : module.functions) {
    const std::span room(reinterpret_cast<uint8_t*>(address - kRoomBefore), kRoomBefore + 2);
    // A debugger may have put a breakpoint there.
    if (!std::ranges::all_of(room, [](uint8_t byte) { return byte == kNoOp; })) continue;
    soc::store(room.data(), &drydock_on_entry);
    std::ranges::copy(kHook, room.last(kHook.size()).begin());
  }
  mprotect(reinterpret_cast<void*>(start), size, PROT_READ | PROT_EXEC);
}

void CallWatcher::entered(uintptr_t function, uintptr_t return_address,
                          std::span<const uintptr_t> arguments) {
  const auto [entry, is_new] = known_.try_emplace({function, return_address});
  if (is_new) entry->second = identify(function, return_address, arguments);
  if (!entry->second) return;
  ++entry->second->count;
  on_call_(*entry->second);
}

Call* CallWatcher::identify(uintptr_t function, uintptr_t return_address,
                            std::span<const uintptr_t> arguments) {
  const ModuleInfo* module = info_.module_at(function);
  if (!module) return nullptr;
  const ModuleInfo::Function& called = module->functions.at(function);
  SlotSearch search{info_, function};
  search.search_all(called, arguments);
  const CallChain lines = driver_lines_of({reinterpret_cast<const char*>(return_address)});
  // The dynamic linker makes a plain call between modules look like one through a pointer.
  if (search.slots.empty() && !lines.empty() && is_exported(function, called.name)) return nullptr;
  if (search.slots.empty() && lines.empty() && cpu.preempt_count & HARDIRQ_MASK)
    search.slots.insert("irqaction.handler");

  Call call{info_.symbol_at(return_address - 1),
            lines.empty() ? "" : short_place(lines[0].file, lines[0].line),
            one_of(search.slots),
            one_of(search.tables),
            called.name,
            called.place,
            module->name};
  const auto identity = [](const Call& each) {
    return std::tie(each.caller, each.caller_place, each.slot, each.function, each.place);
  };
  const auto same = std::ranges::find(calls_, identity(call), identity);
  return same != calls_.end() ? &*same : &calls_.emplace_back(std::move(call));
}

}  // namespace drydock
