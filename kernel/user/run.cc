// The way out to user mode and back: time slices, exceptions and signals.
#include "kernel/time/time.h"
#include "kernel/user/calls.h"
#include "kernel/vm/vm.h"
#include "linux/compat.h"
#include "soc/cpu/inspector.h"

namespace drydock {
namespace {

class RunningThread : public arm::Target {
 public:
  arm::Isa isa() const override { return user().isa; }
  arm::Registers& registers() override { return user().registers; }
  int process() const override { return cpu.current->tgid; }
  int thread() const override { return cpu.current->pid; }
  bool peek(uint64_t address, std::span<uint8_t> bytes) override {
    return access_as_debugger(address, bytes, false);
  }
  bool poke(uint64_t address, std::span<const uint8_t> bytes) override {
    return access_as_debugger(address, {const_cast<uint8_t*>(bytes.data()), bytes.size()}, true);
  }
  std::string auxiliary_vector() const override {
    return space_of(*cpu.current->mm).image.auxiliary_vector;
  }
  void kill() override { end_process(*cpu.current->signal, SIGKILL); }
};

// What a signal has cut short.
struct Interrupted {
  long error = 0;
  uint64_t first_argument = 0;
};

// Up to the next thing that the hardware has to do, so that interrupts come on time.
uint64_t instruction_budget() {
  constexpr uint64_t kLeast = 2;
  if (!arm::inspectors.empty()) return 1;
  return kLeast + std::min(cpu.clock->next_deadline() - now(), kJiffy) / arm::kInstructionTime;
}

void restart_call(const Interrupted& call) {
  arm::Registers& registers = user().registers;
  registers.pc -= !user().is_64_bit() && registers.status & arm::kThumb ? 2 : 4;
  registers.r[0] = call.first_argument;
}

void take_signals(Interrupted call) {
  task_struct& self = *cpu.current;
  for (std::optional<SignalInfo> info; signal_pending(&self) && (info = next_handled_signal());) {
    SignalAction& installed = self.signal->actions[info->number];
    const SignalAction action = installed;
    if (std::exchange(call.error, 0) == -ERESTARTSYS && action.flags & SA_RESTART)
      restart_call(call);
    if (action.flags & SA_RESETHAND) installed.handler = SignalAction::kDefault;
    const unsigned long old_mask =
        std::exchange(user().saved_mask, {}).value_or(self.blocked_signals);
    if (!enter_handler(*info, action, old_mask)) return end_process(*self.signal, SIGSEGV);
    set_blocked_signals(self.blocked_signals | action.mask |
                        (action.flags & SA_NODEFER ? 0 : signal_bit(info->number)));
  }
  if (call.error) restart_call(call);
  if (!user().saved_mask) return;
  set_blocked_signals(*std::exchange(user().saved_mask, {}));
  take_signals({});
}

Interrupted make_call() {
  Interrupted call{.first_argument = user().registers.r[0]};
  const std::optional<long> result = dispatch_call();
  if (!result) return {};
  if (*result == -ERESTARTSYS || *result == -kRestartUnlessHandled) call.error = *result;
  const long seen = call.error ? -EINTR : *result;
  user().registers.r[0] = user().is_64_bit() ? seen : static_cast<u32>(seen);
  return call;
}

void signal_bad_instruction(int signal, int code) {
  const unsigned long pc = user().registers.pc;
  force_signal(signal, code, pc);
  if (signal == SIGILL && fatal_signal_pending(cpu.current))
    pr_info("%s[%d]: undefined instruction at pc %#lx\n", cpu.current->comm, cpu.current->pid, pc);
}

// Linux lets arm64 programs read CNTVCT_EL0, which the core lacks.
bool emulate_counter_read() {
  constexpr u32 kReadCounter = 0xd53b'e040, kRegisterBits = 0x1f, kZeroRegister = 31;
  arm::Registers& registers = user().registers;
  u32 bits = 0;
  if (!user().is_64_bit() ||
      !access_as_debugger(registers.pc, {reinterpret_cast<u8*>(&bits), sizeof bits}, false) ||
      (bits & ~kRegisterBits) != kReadCounter)
    return false;
  if (const u32 target = bits & kRegisterBits; target != kZeroRegister)
    registers.r[target] = now() / arm::kInstructionTime;
  registers.pc += sizeof bits;
  return true;
}

// Past its soft limit a process is warned once a second, which moves that limit on.
void charge(Time span) {
  signal_struct& process = *cpu.current->signal;
  for (Time* total : {&user().time_run, &process.own.user, &time_in_programs}) *total += span;
  ResourceLimit& limit = process.limits[RLIMIT_CPU];
  if (const u64 seconds = process.own.user / 1s; seconds >= limit.soft) {
    post_signal(process, {seconds >= limit.hard ? SIGKILL : SIGXCPU});
    limit.soft = std::min(seconds + 1, limit.hard);
  }
  spend(span);
}

Interrupted run_slice(RunningThread& target) {
  for (arm::Inspector* inspector : arm::inspectors) inspector->before_instruction(target);
  if (fatal_signal_pending(cpu.current)) return {};
  const arm::Stop stop = run_on_cpu(instruction_budget());
  const Time span = std::max<int64_t>(stop.executed, 1) * arm::kInstructionTime;
  charge(span);
  if (stop.reason == arm::Stop::kSupervisorCall) return make_call();
  if (stop.reason < arm::Stop::kUndefined) return {};
  if (stop.reason == arm::Stop::kUndefined && emulate_counter_read()) return {};
  const int signal = stop.reason == arm::Stop::kAbort        ? SIGSEGV
                     : stop.reason == arm::Stop::kBreakpoint ? SIGTRAP
                                                             : SIGILL;
  for (arm::Inspector* inspector : arm::inspectors) inspector->faulted(target, signal);
  if (signal != SIGSEGV)
    signal_bad_instruction(signal, signal == SIGILL ? +ILL_ILLOPC : +TRAP_BRKPT);
  return {};
}

}  // namespace

bool in_compat_syscall() { return cpu.current->user && !user().is_64_bit(); }

void start_thread(arm::Isa isa, unsigned long entry, unsigned long stack) {
  if (!cpu.current->user) cpu.current->user = new user_thread;
  user() = {.isa = isa, .registers = {.pc = entry & ~1UL}};
  user().sp() = stack;
  if (isa == arm::Isa::kA32)
    user().registers.status = arm::kUserMode | (entry & 1 ? arm::kThumb : 0);
}

void release_address_space() {
  if (!cpu.current->user) return;
  constexpr u32 kCleared = 0;
  u32* word = std::exchange(user().clear_on_exit, nullptr);
  if (word && space_of(*cpu.current->mm).users > 1 &&
      !copy_to_user(word, &kCleared, sizeof kCleared))
    wake_futex(word, 1);
  if (const std::shared_ptr<bool> done = std::move(user().vfork_done)) {
    *done = true;
    wake_up_all(&child_events(*cpu.current->parent));
  }
}

int run_user() {
  RunningThread target;
  for (Interrupted call; !user().exit_status; call = run_slice(target)) {
    leave_kernel();
    take_signals(call);
    if (fatal_signal_pending(cpu.current)) break;
  }
  release_address_space();
  const std::unique_ptr<user_thread> thread(std::exchange(cpu.current->user, nullptr));
  return thread->exit_status.value_or(0);
}

}  // namespace drydock
