#include "kernel/time/time.h"
#include "kernel/user/calls.h"

namespace drydock {
namespace {

constexpr size_t kLeastAlternateStack = 2048;

int sigaction_call(int signal, const void* wanted, void* old, size_t size) {
  if (size != sizeof(u64) || signal < 1 || signal > kSignals ||
      (wanted && signal_bit(signal) & kUnblockable))
    return -EINVAL;
  const SignalAction before = cpu.current->signal->actions[signal];
  // A 32-bit program's mask is two longs, aligned as one.
  if (wanted) {
    UserFields fields(wanted);
    set_signal_action(signal, {fields.get_ulong(), fields.get_ulong(), fields.get_ulong(),
                               read_user<u64>(fields.skip(long_size()))});
  }
  if (old) {
    UserFields fields(old);
    fields.put_long(before.handler).put_long(before.flags).put_long(before.restorer);
    write_user(fields.skip(long_size()), before.mask);
  }
  return 0;
}

int sigprocmask_call(int how, const void* wanted, void* old, size_t size) {
  const unsigned long before = cpu.current->blocked_signals;
  if (size != sizeof(u64) || (wanted && (how < SIG_BLOCK || how > SIG_SETMASK))) return -EINVAL;
  if (wanted) {
    const auto mask = read_user<u64>(wanted);
    set_blocked_signals(how == SIG_BLOCK     ? before | mask
                        : how == SIG_UNBLOCK ? before & ~mask
                                             : mask);
  }
  if (old) write_user(old, before);
  return 0;
}

int sigpending_call(void* result) {
  write_user(result, cpu.current->pending_signals & cpu.current->blocked_signals);
  return 0;
}

long pause_call() {
  return restart_unless_handled(
      wait_interruptibly(cpu.current->signal->changed, [] { return false; }));
}

long sigsuspend_call(const void* mask, size_t size) {
  if (!mask) return -EFAULT;
  wait_with_mask(mask, size);
  return pause_call();
}

int sigtimedwait_call(const void* set, void* result, const void* timespec, size_t size) {
  if (size != sizeof(u64)) return -EINVAL;
  const unsigned long wanted = read_user<u64>(set) & ~kUnblockable;
  const std::optional<Time> timeout = read_timeout(timespec);
  const int error = wait_interruptibly(
      cpu.current->signal->changed, [wanted] { return cpu.current->pending_signals & wanted; },
      timeout);
  const std::optional<SignalInfo> info = dequeue_signal(wanted);
  if (!info) return error == -ERESTARTSYS ? -EINTR : -EAGAIN;
  if (result) write_signal_info(result, *info);
  return info->number;
}

int sigaltstack_call(const void* wanted, void* old) {
  user_thread::AlternateStack& stack = user().alternate_stack;
  const auto [base, size] = stack;
  const int flags = user().alternate_stack_flags();
  if (wanted) {
    UserFields fields(wanted);
    const unsigned long new_base = fields.get_ulong();
    const bool disables = fields.get<int>() & SS_DISABLE;
    const unsigned long new_size = fields.get_ulong();
    if (flags == SS_ONSTACK) return -EPERM;
    if (!disables && new_size < kLeastAlternateStack) return -ENOMEM;
    stack = {disables ? 0 : new_base, disables ? 0 : new_size};
  }
  if (old) UserFields(old).put_long(base).put<int>(flags).put_long(size);
  return 0;
}

int tgkill_call(pid_t process, pid_t thread, int signal) {
  if (thread <= 0 || process < 0) return -EINVAL;
  task_struct* task = find_task(thread);
  if (!task || !task->signal || task->exit_state || (process && task->tgid != process))
    return -ESRCH;
  return post_signal(*task->signal, {signal, SI_TKILL, cpu.current->tgid, 0, task});
}

int sigqueue_call(pid_t pid, int signal, const void* given) {
  UserFields fields(given);
  fields.get<u64>();
  const int code = fields.get<int>();
  const auto sender = static_cast<pid_t>(fields.get_ulong());
  if (!user().is_64_bit()) fields.get<uid_t>();
  const unsigned long value = fields.get_ulong();
  if (code >= 0 && pid != cpu.current->tgid) return -EPERM;
  const task_struct* task = find_task(pid);
  return task && task->signal ? post_signal(*task->signal, {signal, code, sender, value}) : -ESRCH;
}

template <bool kHasInfo>
long sigreturn_call() {
  if (!leave_handler(kHasInfo)) force_signal(SIGSEGV, SI_KERNEL, 0);
  return kNoResult;
}

std::vector<SystemCall> calls() {
  return {
      {"kill", 37, 129, sys_kill, ".s"},
      {"tkill", 238, 130, +[](pid_t thread, int signal) { return tgkill_call(0, thread, signal); },
       ".s"},
      {"tgkill", 268, 131, tgkill_call, "..s"},
      {"rt_sigqueueinfo", 178, 138, sigqueue_call, ".s"},
      {"rt_sigaction", 174, 134, sigaction_call, "s"},
      {"rt_sigprocmask", 175, 135, sigprocmask_call},
      {"rt_sigpending", 176, 136, sigpending_call},
      {"rt_sigsuspend", 179, 133, sigsuspend_call},
      {"rt_sigtimedwait", 177, 137, sigtimedwait_call},
      {"rt_sigtimedwait_time64", 421, kNoNumber, sigtimedwait_call},
      {"pause", 29, kNoNumber, pause_call},
      {"sigaltstack", 186, 132, sigaltstack_call},
      {"sigreturn", 119, kNoNumber, sigreturn_call<false>},
      {"rt_sigreturn", 173, 139, sigreturn_call<true>},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
