// Modes and exceptions (ARMv7-A Architecture Reference Manual, B1.3 and B1.8).
#include "soc/cpu/processor.h"

#include <fmt/core.h>

#include <csignal>

namespace drydock::soc::arm {
namespace {

// Time passes between slices, so this bounds how late an interrupt can be.
constexpr uint64_t kSlice = 200;
constexpr uint32_t kHighVectors = 1 << 13, kThumbVectors = 1 << 30;

const char* fault_name(uint32_t status) {
  switch (status & 0xf & ~kSecondLevel) {
    case kTranslationFault: return "the page tables do not map it";
    case kDomainFault: return "its domain allows no access";
    case kPermissionFault: return "the page tables do not allow that";
    case kAbortOnWalk: return "its page table is not in memory";
    default: return "nothing there answers such an access";
  }
}

}  // namespace

Processor::Processor(SystemBus& bus, PhysAddr entry)
    : bus_(bus), clock_(bus.board().clock()), core_(make_core({.privileged = true}, *this)) {
  constexpr uint32_t kRomStack = 0x0091'ff00;
  registers_.pc = raw(entry) & ~1U;
  registers_.status =
      kSupervisor | kFiqMask | kIrqMask | kAbortMask | (raw(entry) & 1 ? kThumb : 0);
  registers_.r[kSp] = kRomStack;
  bus.board().cpu_irq() = IrqLine([this](bool asserted) { irq_ = asserted; });
  bus.board().cpu_fiq() = IrqLine([this](bool asserted) { fiq_ = asserted; });
}

uint64_t& Processor::banked(uint32_t mode, unsigned number) {
  const bool has_own = mode != kSystem && number >= (mode == kFiq ? 8 : kSp);
  return banks_[has_own ? mode & 0xf : 0][number];
}

uint64_t& Processor::register_of(uint32_t other, unsigned number) {
  return &banked(other, number) == &banked(mode(), number) ? registers_.r[number]
                                                           : banked(other, number);
}

void Processor::set_status(uint32_t status) {
  const uint32_t wanted = status & kModeBits;
  if (!(wanted >= kUser && wanted <= kSupervisor) && wanted != kAbort && wanted != kUndefined &&
      wanted != kSystem)
    throw Crash(fmt::format(
        "the instruction at {:#010x} asks for mode {:#04x}, which this CPU does not have", pc(),
        wanted));
  for (unsigned number = 8; number <= kLr; ++number) {
    banked(mode(), number) = registers_.r[number];
    registers_.r[number] = banked(wanted, number);
  }
  const bool was_privileged = is_privileged();
  registers_.status = status;
  if (mmu_.enabled && was_privileged != is_privileged()) flush_tlb();
}

uint32_t Processor::vector_of(Exception exception) const {
  return (sctlr_ & kHighVectors ? 0xffff'0000 : vbar_) + static_cast<uint32_t>(exception);
}

void Processor::enter(Exception exception) {
  constexpr Exception kCall = Exception::kCall, kPrefetchAbort = Exception::kPrefetchAbort,
                      kDataAbort = Exception::kDataAbort;
  const uint32_t old = registers_.status;
  const auto [new_mode, link_offset] = exception == Exception::kUndefined
                                           ? std::pair{Mode::kUndefined, old & kThumb ? 2 : 4}
                                       : exception == kCall           ? std::pair{kSupervisor, 0}
                                       : exception == kPrefetchAbort  ? std::pair{kAbort, 4}
                                       : exception == kDataAbort      ? std::pair{kAbort, 8}
                                       : exception == Exception::kIrq ? std::pair{Mode::kIrq, 4}
                                                                      : std::pair{Mode::kFiq, 4};
  set_status((old & ~(kModeBits | kThumb | kIfThenBits)) | new_mode | kIrqMask |
             (exception >= kPrefetchAbort ? kAbortMask : 0) |
             (new_mode == Mode::kFiq ? kFiqMask : 0) | (sctlr_ & kThumbVectors ? kThumb : 0));
  saved_status_[new_mode & 0xf] = old;
  registers_.r[kLr] = pc() + link_offset;
  registers_.pc = vector_of(exception);
  core_->clear_exclusive();
}

void Processor::take(Exception exception, int signal,
                     const std::function<std::string()>& describe) {
  const uint32_t vector = vector_of(exception);
  if (!byte_for_debugger(vector)) {
    for (Inspector* inspector : inspectors) inspector->faulted(*this, signal);
    throw Crash(fmt::format("{} at {:#010x}{}, and there is no vector for that at {:#010x}",
                            exception == Exception::kCall || exception >= Exception::kIrq
                                ? "before the instruction"
                                : "the instruction",
                            pc(), describe(), vector));
  }
  enter(exception);
}

void Processor::take_abort(const Stop& stop) {
  if (std::exchange(overwrites_code_, false)) return forget_all_code();
  try {
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  } catch (const BusHang& hang) {
    for (Inspector* inspector : inspectors) inspector->faulted(*this, SIGBUS);
    throw Crash(fmt::format("the instruction at {:#010x} {}", pc(), hang.what()));
  }
  constexpr uint32_t kWasWrite = 1 << 11;
  const bool fetching = stop.use == Use::kExecute;
  (fetching ? ifsr_ : dfsr_) =
      fetching ? fault_ & 0xf : fault_ | (stop.use == Use::kWrite ? kWasWrite : 0);
  (fetching ? ifar_ : dfar_) = stop.address;
  take(fetching ? Exception::kPrefetchAbort : Exception::kDataAbort, SIGSEGV, [&] {
    return fetching ? fmt::format(" cannot be fetched, since {}", fault_name(fault_))
                    : fmt::format(" aborts {} {:#010x}, since {}",
                                  stop.use == Use::kWrite ? "writing" : "reading", stop.address,
                                  fault_name(fault_));
  });
}

void Processor::handle(const Stop& stop) {
  switch (stop.reason) {
    case Stop::kBudget: break;
    case Stop::kWait: waiting_ = true; break;
    case Stop::kAbort: take_abort(stop); break;
    case Stop::kSupervisorCall:
      take(Exception::kCall, SIGSYS, [] { return " comes an SVC"; });
      break;
    case Stop::kBreakpoint:
      ifsr_ = kDebugEvent;
      take(Exception::kPrefetchAbort, SIGTRAP, [] { return " is a BKPT"; });
      break;
    case Stop::kUndefined:
      if (!emulate(core_->instruction_at(registers_)))
        take(Exception::kUndefined, SIGILL, [] { return " is undefined"; });
      break;
  }
}

void Processor::run() {
  // An interrupt ends a wait even while it is masked.
  waiting_ &= !irq_ && !fiq_;
  if (waiting_) return static_cast<void>(clock_.fire_next());
  if (fiq_ && !(registers_.status & kFiqMask))
    take(Exception::kFiq, SIGIO, [] { return " comes an FIQ"; });
  if (irq_ && !(registers_.status & kIrqMask))
    take(Exception::kIrq, SIGIO, [] { return " comes an IRQ"; });
  for (Inspector* inspector : inspectors) inspector->before_instruction(*this);
  const Stop stop = core_->run(registers_, inspectors.empty() ? kSlice : 1);
  clock_.advance(std::max<int64_t>(stop.executed, 1) * kInstructionTime);
  handle(stop);
}

}  // namespace drydock::soc::arm
