// Joins the ARM core to the page tables, and keeps its translated code true to them.
//
// Translating is slow, so it is shared: a few cores are kept, each preferred by one executable, and
// a core keeps a page's code for any address space that has the same page of the same file there.
#include <list>

#include "kernel/core/machine.h"
#include "kernel/user/user.h"
#include "kernel/vm/page_table.h"
#include "kernel/vm/vm.h"
#include "soc/cpu/inspector.h"
#include "soc/cpu/register_access.h"

namespace drydock {
namespace {

constexpr size_t kMostCores = 6;

// Equal for two pages only if they hold the same code.
struct Origin {
  u64 space = 0;  // For a page that is not a file's.
  dev_t device = 0;
  unsigned long inode = 0;
  s64 modified = 0;
  pgoff_t index = 0;

  bool operator==(const Origin&) const = default;
};

Origin origin_of(const file& source, pgoff_t index) {
  const inode& node = *source.f_inode;
  return {0, node.i_sb->s_dev, node.i_ino, timespec64_to_ns(&node.i_mtime), index};
}

bool is_plain_code(const vm_area_struct& area) {
  return area.vm_file && (area.vm_flags & (VM_EXEC | VM_WRITE | VM_SHARED)) == VM_EXEC;
}

Origin origin_of(const vm_area_struct& area, unsigned long address) {
  const Pte pte = get_pte(*area.vm_mm, address);
  if (!is_plain_code(area) ||
      (pte && (!(pte & kPteCounted) || page_of(pte)->mapping != area.vm_file->f_mapping)))
    return {.space = space_of(*area.vm_mm).id};
  return origin_of(*area.vm_file, area.vm_pgoff + PFN_DOWN(address - area.vm_start));
}

Fault access_device(Pte pte, unsigned long address, std::span<uint8_t> bytes, bool write) {
  const soc::PhysAddr physical{static_cast<u32>((pte & PAGE_MASK) + offset_in_page(address))};
  spend(cost::kRegisterAccess);
  const soc::Board::Window* window = board().window_at(physical);
  return window && arm::access_registers(*window, physical, bytes, write) == soc::BusFault::kNone
             ? Fault::kNone
             : Fault::kBusError;
}

class Engine : arm::Bus {
 public:
  explicit Engine(const arm::CoreOptions& options)
      : kind(options), core_(arm::make_core(options, *this)) {}

  // A fault is served inside the core, and may sleep there.
  arm::Stop run(uint64_t budget, Fault& fault) {
    busy = true;
    switch_to(space_of(*cpu.current->mm));
    if (std::exchange(thread_, cpu.current->pid) != cpu.current->pid) core_->clear_exclusive();
    const arm::Stop stop = core_->run(user().registers, budget);
    if (stop.reason != arm::Stop::kBudget) core_->clear_exclusive();
    busy = false;
    fault = fault_;
    return stop;
  }

  void page_changed(const mm_struct& mm, unsigned long address) {
    if (static_cast<const AddressSpace&>(mm).id == space_) core_->unmap(address);
  }

  void forget_code(unsigned long start, unsigned long end) {
    for (auto page = code_.lower_bound(start & PAGE_MASK);
         page != code_.end() && page->first < end;)
      page = forget(page);
  }

  void forget_code_of(const inode& node) {
    for (auto page = code_.begin(); page != code_.end();) {
      const bool is_its =
          page->second.device == node.i_sb->s_dev && page->second.inode == node.i_ino;
      page = is_its ? forget(page) : std::next(page);
    }
  }

  const arm::CoreOptions kind;
  Origin program;
  bool busy = false;

 private:
  using CodePages = std::map<unsigned long, Origin>;

  CodePages::iterator forget(CodePages::iterator page) {
    core_->forget_code(page->first, PAGE_SIZE);
    return code_.erase(page);
  }

  // Code where nothing is mapped stays, since a new process is about to map its libraries there.
  void switch_to(AddressSpace& space) {
    if (space_ == space.id && version_ == space.version) return;
    if (space_ != space.id) core_->unmap_all();
    space_ = space.id;
    version_ = space.version;
    for (auto page = code_.begin(); page != code_.end();) {
      const vm_area_struct* area = vma_lookup(&space, page->first);
      const bool stale = area ? origin_of(*area, page->first) != page->second : page->second.space;
      page = stale ? forget(page) : std::next(page);
    }
  }

  static Fault make_present(unsigned long address, arm::Use use) {
    mm_struct& mm = *cpu.current->mm;
    if (address >= TASK_SIZE) return Fault::kUnmapped;
    if (use == arm::Use::kExecute) {
      const vm_area_struct* area = vma_lookup(&mm, address);
      if (area && !(area->vm_flags & VM_EXEC)) return Fault::kDenied;
    }
    const bool write = use == arm::Use::kWrite;
    return get_pte(mm, address) & (write ? kPteWrite : kPteRead) ? Fault::kNone
                                                                 : handle_fault(mm, address, write);
  }

  [[gnu::noinline]] bool access(uint64_t address, std::span<uint8_t> bytes, arm::Use use) override {
    // The checkers follow frame pointers, and would take the core for a driver.
    void* volatile& caller = *static_cast<void**>(__builtin_frame_address(0));
    void* const core_frame = caller;
    caller = nullptr;
    Fault fault = make_present(address, use);
    if (fault == Fault::kNone) fault = transfer(address, bytes, use);
    caller = core_frame;
    if (fault != Fault::kNone) fault_ = fault;
    return fault == Fault::kNone;
  }

  Fault transfer(unsigned long address, std::span<uint8_t> bytes, arm::Use use) {
    mm_struct* mm = cpu.current->mm;
    const Pte pte = get_pte(*mm, address);
    uint8_t* page = bytes_of(pte);
    if (!page && use == arm::Use::kExecute) return Fault::kBusError;
    if (!page) return access_device(pte, address, bytes, use == arm::Use::kWrite);
    if (use != arm::Use::kExecute) {
      core_->map(address, page, pte & kPteWrite);
    } else if (!code_.contains(address & PAGE_MASK)) {
      code_[address & PAGE_MASK] = origin_of(*vma_lookup(mm, address), address & PAGE_MASK);
    }
    uint8_t* at = page + offset_in_page(address);
    use == arm::Use::kWrite ? std::memcpy(at, bytes.data(), bytes.size())
                            : std::memcpy(bytes.data(), at, bytes.size());
    return Fault::kNone;
  }

  bool is_constant(uint64_t address) override {
    const vm_area_struct* area = vma_lookup(cpu.current->mm, address);
    uint8_t byte = 0;
    return area && is_plain_code(*area) && access(address, {&byte, 1}, arm::Use::kExecute);
  }

  bool is_read_only(uint64_t address) override {
    const vm_area_struct* area = vma_lookup(cpu.current->mm, address);
    return area && area->vm_file && !(area->vm_flags & (VM_WRITE | VM_SHARED));
  }

  std::unique_ptr<arm::Core> core_;
  CodePages code_;
  u64 space_ = 0;
  u64 version_ = 0;
  pid_t thread_ = 0;
  Fault fault_ = Fault::kNone;
};

std::list<Engine>& engines = *new std::list<Engine>;  // The most recently used first.
DECLARE_WAIT_QUEUE_HEAD(engine_freed);

// Only a process that has computed for long, and that a fault would end anyway, goes without.
bool needs_precise_faults() {
  constexpr Time kLong = 100ms;
  const signal_struct& process = *cpu.current->signal;
  return process.own.user < kLong || !arm::inspectors.empty() ||
         process.actions[SIGSEGV].handler != SignalAction::kDefault ||
         process.actions[SIGBUS].handler != SignalAction::kDefault;
}

Engine* find_engine() {
  const arm::CoreOptions kind{.isa = user().isa, .precise = needs_precise_faults()};
  const Origin program = origin_of(*space_of(*cpu.current->mm).image.executable, 0);
  auto chosen = engines.end();
  size_t count = 0;
  for (auto each = engines.begin(); each != engines.end(); ++each) {
    if (each->kind.isa != kind.isa || each->kind.precise != kind.precise) continue;
    ++count;
    if (each->busy) continue;
    chosen = each;
    if (each->program == program) break;
  }
  if (count < kMostCores && (chosen == engines.end() || chosen->program != program)) {
    mmu_hooks = {[](const mm_struct& mm, unsigned long address) {
                   for (Engine& each : engines) each.page_changed(mm, address);
                 },
                 forget_code};
    chosen = engines.emplace(engines.begin(), kind);
  }
  if (chosen == engines.end()) return nullptr;
  engines.splice(engines.begin(), engines, chosen);
  if (std::exchange(chosen->program, program) != program) chosen->forget_code(0, TASK_SIZE);
  return &*chosen;
}

void signal_fault(const arm::Stop& stop, Fault fault) {
  const task_struct& self = *cpu.current;
  if (fault == Fault::kNoMemory) {
    pr_err("Out of memory: killed process %d (%s)\n", self.pid, self.comm);
    return end_process(*self.signal, SIGKILL);
  }
  const bool on_bus = fault == Fault::kBusError;
  force_signal(on_bus ? SIGBUS : SIGSEGV,
               on_bus                    ? +BUS_ADRERR
               : fault == Fault::kDenied ? +SEGV_ACCERR
                                         : +SEGV_MAPERR,
               stop.address);
  if (!fatal_signal_pending(&self)) return;
  pr_info("%s[%d]: %s %s pc %#lx: %s %#lx, %s\n", self.comm, self.pid,
          on_bus ? "bus error" : "segfault", stop.late ? "before" : "at", user().registers.pc,
          std::array{"reads", "writes", "runs"}[static_cast<int>(stop.use)], stop.address,
          on_bus                    ? "which has nothing behind it"
          : fault == Fault::kDenied ? "which its mapping does not allow"
                                    : "which is not mapped");
}

}  // namespace

arm::Stop run_on_cpu(uint64_t budget) {
  Engine* engine = find_engine();
  if (!engine) wait_until(engine_freed, [&] { return engine || (engine = find_engine()); });
  Fault fault = Fault::kNone;
  const arm::Stop stop = engine->run(budget, fault);
  wake_up_all(&engine_freed);
  if (stop.reason == arm::Stop::kAbort) signal_fault(stop, fault);
  return stop;
}

void forget_code(unsigned long start, unsigned long end) {
  for (Engine& each : engines) each.forget_code(start, end);
}

void forget_code_of(const inode& node) {
  for (Engine& each : engines) each.forget_code_of(node);
}

bool access_as_debugger(unsigned long address, std::span<uint8_t> bytes, bool write) {
  mm_struct& mm = *cpu.current->mm;
  if (write) forget_code(address, address + bytes.size());
  for (uint8_t& byte : bytes) {
    if (address >= TASK_SIZE) return false;
    if ((write || !get_pte(mm, address)) && handle_fault(mm, address, write, true) != Fault::kNone)
      return false;
    uint8_t* page = bytes_of(get_pte(mm, address));
    if (!page) return false;
    uint8_t& own = page[offset_in_page(address++)];
    write ? own = byte : byte = own;
  }
  return true;
}

}  // namespace drydock
