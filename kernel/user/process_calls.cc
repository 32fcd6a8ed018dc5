// Calls that make, end, wait for and group processes and threads.
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>

#include "kernel/user/calls.h"

namespace drydock {
namespace {

constexpr Time kCloneTime = 200us;
constexpr unsigned long kThreadFlags = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD;
constexpr unsigned long kKnownCloneFlags =
    CSIGNAL | kThreadFlags | CLONE_FS | CLONE_FILES | CLONE_VFORK | CLONE_SYSVSEM | CLONE_SETTLS |
    CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | CLONE_DETACHED;

long clone_call(unsigned long flags, unsigned long stack, u32* parent_word, unsigned long tls,
                u32* child_word) {
  const bool is_thread = flags & (CLONE_THREAD | CLONE_SIGHAND);
  if (flags & ~kKnownCloneFlags ||
      (is_thread && (flags & (kThreadFlags | CLONE_VFORK)) != kThreadFlags))
    return -EINVAL;
  spend(kCloneTime);
  task_struct* child = clone_task(cpu.current->comm, flags, [flags, child_word] {
    // As on Linux, a bad pointer here goes unreported.
    if (flags & CLONE_CHILD_SETTID)
      std::ignore = copy_to_user(child_word, &cpu.current->pid, sizeof(pid_t));
    return run_user();
  });
  if (IS_ERR(child)) return PTR_ERR(child);

  user_thread& thread = *(child->user = new user_thread{user().isa, user().registers});
  thread.registers.r[0] = 0;
  if (stack) thread.sp() = stack;
  if (flags & CLONE_SETTLS)
    (thread.is_64_bit() ? thread.registers.thread_id : thread.registers.read_only_thread_id) = tls;
  if (flags & CLONE_CHILD_CLEARTID) thread.clear_on_exit = child_word;
  if (!is_thread) thread.alternate_stack = user().alternate_stack;
  const auto done = thread.vfork_done = flags & CLONE_VFORK ? std::make_shared<bool>() : nullptr;
  const pid_t pid = child->pid;
  if (flags & CLONE_PARENT_SETTID) std::ignore = copy_to_user(parent_word, &pid, sizeof pid);
  wake_up_process(child);
  if (done)
    wait_until(
        child_events(*cpu.current), [&] { return *done || fatal_signal_pending(cpu.current); },
        TASK_KILLABLE);
  return pid;
}

long exit_call(int status) {
  user().exit_status = status;
  return kNoResult;
}

long exit_group_call(int status) {
  end_process(*cpu.current->signal, W_EXITCODE(status & 0xff, 0));
  return kNoResult;
}

pid_t set_tid_address_call(u32* word) {
  user().clear_on_exit = word;
  return cpu.current->pid;
}

int set_tls_call(void* tls) {
  user().registers.read_only_thread_id = reinterpret_cast<unsigned long>(tls);
  return 0;
}

void write_usage(void* to, const Usage& usage) {
  constexpr int kCounters = 14, kMinorFaults = 4, kMajorFaults = 5;
  UserFields fields(to);
  fields.put_time(usage.user, 1us).put_time({}, 1us);
  for (int i = 0; i < kCounters; ++i)
    fields.put_long(i == kMinorFaults   ? usage.minor_faults
                    : i == kMajorFaults ? usage.major_faults
                                        : 0);
}

pid_t wait4_call(pid_t pid, int* result, unsigned options, void* rusage) {
  if (options & ~(WNOHANG | WUNTRACED | WCONTINUED | __WALL)) return -EINVAL;
  int status = 0;
  Usage usage;
  const pid_t child = sys_wait(pid, status, static_cast<int>(options), &usage);
  if (child > 0 && result) write_user(result, status);
  if (child > 0 && rusage) write_usage(rusage, usage);
  return child;
}

int waitid_call(int kind, pid_t id, void* result, unsigned options) {
  if (kind < P_ALL || kind > P_PGID || !(options & WEXITED) || id < 0) return -EINVAL;
  int status = 0;
  const pid_t child = sys_wait(kind == P_ALL   ? -1
                               : kind == P_PID ? id
                                               : -id,
                               status, static_cast<int>(options));
  if (child < 0) return child;
  const auto [code, value] = WIFEXITED(status)      ? std::pair(CLD_EXITED, WEXITSTATUS(status))
                             : WIFCONTINUED(status) ? std::pair(CLD_CONTINUED, SIGCONT)
                             : WIFSTOPPED(status)   ? std::pair(CLD_STOPPED, WSTOPSIG(status))
                                                    : std::pair(CLD_KILLED, WTERMSIG(status));
  if (result)
    write_signal_info(result, child ? SignalInfo{SIGCHLD, code, child, static_cast<unsigned>(value)}
                                    : SignalInfo{.code = 0});
  return 0;
}

int getrusage_call(int who, void* rusage) {
  if (who != RUSAGE_SELF && who != RUSAGE_CHILDREN) return -EINVAL;
  write_usage(rusage,
              who == RUSAGE_SELF ? cpu.current->signal->own : cpu.current->signal->children);
  return 0;
}

long times_call(void* result) {
  const signal_struct& process = *cpu.current->signal;
  if (result)
    UserFields(result)
        .put_long(process.own.user / kClockTick)
        .put_long(0)
        .put_long(process.children.user / kClockTick)
        .put_long(0);
  return now() / kClockTick;
}

signal_struct& process_with(pid_t pid) {
  const task_struct* task = pid ? find_task(pid) : cpu.current;
  if (!task || !task->signal) fail(ESRCH);
  return *task->signal;
}

bool has_group(pid_t group, pid_t session) {
  return std::ranges::any_of(all_processes(), [=](const signal_struct* each) {
    return each->group == group && each->session == session;
  });
}

int setpgid_call(pid_t pid, pid_t group) {
  if (group < 0) return -EINVAL;
  const signal_struct& own = *cpu.current->signal;
  signal_struct& process = process_with(pid);
  const pid_t leader = process.leader->pid;
  if (&process != &own && process.leader->parent != own.leader) return -ESRCH;
  if (!group) group = leader;
  if (process.session != own.session || process.session == leader ||
      (group != leader && !has_group(group, own.session)))
    return -EPERM;
  process.group = group;
  return 0;
}

pid_t setsid_call() {
  signal_struct& own = *cpu.current->signal;
  if (has_group(cpu.current->tgid, own.session)) return -EPERM;
  return own.session = own.group = cpu.current->tgid;
}

int prctl_call(int option, void* name) {
  if (option == PR_GET_NAME) return write_user(name, cpu.current->comm), 0;
  if (option != PR_SET_NAME) return -EINVAL;
  std::array<char, TASK_COMM_LEN> text{};
  checked(strncpy_from_user(text.data(), static_cast<char*>(name), text.size() - 1));
  std::ranges::copy(text, cpu.current->comm);
  return 0;
}

std::vector<SystemCall> calls() {
  return {
      {"clone", 120, 220, clone_call},
      {"fork", 2, kNoNumber, +[] { return clone_call(SIGCHLD, 0, nullptr, 0, nullptr); }},
      {"vfork", 190, kNoNumber,
       +[] { return clone_call(CLONE_VM | CLONE_VFORK | SIGCHLD, 0, nullptr, 0, nullptr); }},
      {"exit", 1, 93, exit_call},
      {"exit_group", 248, 94, exit_group_call},
      {"set_tid_address", 256, 96, set_tid_address_call},
      {"set_tls", 0xf0005, kNoNumber, set_tls_call},
      {"wait4", 114, 260, wait4_call},
      {"waitid", 280, 95, waitid_call},
      {"getrusage", 77, 165, getrusage_call},
      {"times", 43, 153, times_call},
      {"getpid", 20, 172, +[] { return cpu.current->tgid; }},
      {"gettid", 224, 178, +[] { return cpu.current->pid; }},
      {"getppid", 64, 173, +[] { return cpu.current->signal->leader->parent->tgid; }},
      {"getpgrp", 65, kNoNumber, +[] { return cpu.current->signal->group; }},
      {"getpgid", 132, 155, +[](pid_t pid) { return process_with(pid).group; }},
      {"getsid", 147, 156, +[](pid_t pid) { return process_with(pid).session; }},
      {"setpgid", 57, 154, setpgid_call},
      {"setsid", 66, 157, setsid_call},
      {"prctl", 172, 167, prctl_call},
      {"sched_yield", 158, 124, +[] { return schedule(), 0; }},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
