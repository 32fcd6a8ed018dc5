#include "kernel/process/signal.h"

#include <sys/wait.h>

#include <algorithm>

#include "kernel/process/process.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

constexpr int kFirstRealTime = 32;
constexpr size_t kMostQueued = 1024;
constexpr unsigned long kHarmless =
    signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) | signal_bit(SIGWINCH);
constexpr unsigned long kStopping =
    signal_bit(SIGSTOP) | signal_bit(SIGTSTP) | signal_bit(SIGTTIN) | signal_bit(SIGTTOU);

enum class Effect : uint8_t { kNone, kHandler, kStop, kEnd };

Effect effect_of(const signal_struct& process, int signal) {
  const unsigned long handler = process.actions[signal].handler;
  if (handler == SignalAction::kIgnore) return Effect::kNone;
  if (handler != SignalAction::kDefault) return Effect::kHandler;
  if (signal_bit(signal) & kHarmless) return Effect::kNone;
  if (!(signal_bit(signal) & kStopping)) return Effect::kEnd;
  // A built-in command has no point at which it could stop.
  return process.threads.front()->user ? Effect::kStop : Effect::kNone;
}

void discard(signal_struct& process, unsigned long signals) {
  std::erase_if(process.pending,
                [signals](const SignalInfo& each) { return signal_bit(each.number) & signals; });
}

bool is_for(const SignalInfo& info, const task_struct* thread) {
  return !info.thread || info.thread == thread;
}

void resume(signal_struct& process) {
  discard(process, kStopping);
  if (!std::exchange(process.stopped, false)) return;
  process.unreported = __W_CONTINUED;
  wake_up_all(&process.changed);
  notify_parent(process, CLD_CONTINUED, SIGCONT);
}

void stop(signal_struct& process, int signal) {
  process.stopped = true;
  process.unreported = W_STOPCODE(signal);
  update_pending(process);
  notify_parent(process, CLD_STOPPED, signal);
}

}  // namespace

void update_pending(signal_struct& process) {
  for (task_struct* thread : process.threads) {
    const bool must_end = process.exit_code || (process.survivor && process.survivor != thread);
    thread->pending_signals =
        (must_end ? signal_bit(SIGKILL) : 0) | (process.stopped ? signal_bit(SIGSTOP) : 0);
    for (const SignalInfo& each : process.pending) {
      if (is_for(each, thread)) thread->pending_signals |= signal_bit(each.number);
    }
    if (signal_pending_state(thread->__state, thread)) wake_up_process(thread);
  }
}

void end_process(signal_struct& process, int exit_code) {
  if (!process.exit_code) process.exit_code = exit_code;
  update_pending(process);
}

int post_signal(signal_struct& process, const SignalInfo& info) {
  if (info.number < 0 || info.number > kSignals) return -EINVAL;
  if (!info.number || process.exit_code || process.threads.empty()) return 0;
  if (info.number == SIGCONT) resume(process);
  if (signal_bit(info.number) & kStopping) discard(process, signal_bit(SIGCONT));

  const bool blocked = std::ranges::none_of(process.threads, [&](const task_struct* thread) {
    return is_for(info, thread) && !(thread->blocked_signals & signal_bit(info.number));
  });
  const Effect effect = blocked ? Effect::kHandler : effect_of(process, info.number);
  const bool merges = info.number < kFirstRealTime && std::ranges::any_of(
                                                          process.pending,
                                                          [&](const SignalInfo& each) {
                                                            return each.number == info.number &&
                                                                   each.thread == info.thread;
                                                          });
  if (effect == Effect::kEnd && (!process.stopped || info.number == SIGKILL)) {
    process.exit_code = info.number;
  } else if (effect != Effect::kNone && !merges) {
    if (info.number >= kFirstRealTime && process.pending.size() >= kMostQueued) return -EAGAIN;
    process.pending.push_back(info);
  }
  update_pending(process);
  wake_up_all(&process.changed);
  if (waitqueue_active(&signal_posted)) wake_up_all(&signal_posted);
  return 0;
}

void force_signal(int signal, int code, unsigned long address) {
  task_struct& self = *cpu.current;
  SignalAction& action = self.signal->actions[signal];
  if (self.blocked_signals & signal_bit(signal) || action.handler == SignalAction::kIgnore) {
    action.handler = SignalAction::kDefault;
    self.blocked_signals &= ~signal_bit(signal);
  }
  post_signal(*self.signal, {.number = signal, .code = code, .value = address, .thread = &self});
}

void notify_parent(const signal_struct& child, int code, int status) {
  signal_struct* parent = child.leader->parent->signal;
  wake_up_all(&child_events(*child.leader->parent));
  const bool ended = code != CLD_STOPPED && code != CLD_CONTINUED;
  if (parent && (ended || !(parent->actions[SIGCHLD].flags & SA_NOCLDSTOP)))
    post_signal(*parent, {SIGCHLD, code, child.leader->pid, static_cast<unsigned>(status)});
}

void set_signal_action(int signal, const SignalAction& action) {
  signal_struct& process = *cpu.current->signal;
  process.actions[signal] = action;
  if (effect_of(process, signal) == Effect::kNone) discard(process, signal_bit(signal));
  update_pending(process);
}

void set_blocked_signals(unsigned long mask) {
  cpu.current->blocked_signals = mask & ~kUnblockable;
}

std::optional<SignalInfo> dequeue_signal(unsigned long wanted) {
  signal_struct& process = *cpu.current->signal;
  auto first = process.pending.end();
  // The thread's own come first, and then the lowest number.
  const auto rank = [](const SignalInfo& info) { return std::pair(!info.thread, info.number); };
  for (auto each = process.pending.begin(); each != process.pending.end(); ++each) {
    if (is_for(*each, cpu.current) && signal_bit(each->number) & wanted &&
        (first == process.pending.end() || rank(*each) < rank(*first)))
      first = each;
  }
  if (first == process.pending.end()) return std::nullopt;
  const SignalInfo info = *first;
  process.pending.erase(first);
  if (const auto timer = process.timers.find(info.sender);
      info.code == SI_TIMER && timer != process.timers.end())
    timer->second->overrun = info.overrun;
  update_pending(process);
  return info;
}

std::optional<SignalInfo> next_handled_signal() {
  task_struct& self = *cpu.current;
  signal_struct& process = *self.signal;
  for (;;) {
    wait_until(
        process.changed, [&] { return !process.stopped || fatal_signal_pending(&self); },
        TASK_STOPPED);
    if (fatal_signal_pending(&self)) return std::nullopt;
    const std::optional<SignalInfo> info = dequeue_signal(~self.blocked_signals);
    if (!info) return info;
    switch (effect_of(process, info->number)) {
      case Effect::kHandler: return info;
      case Effect::kStop: stop(process, info->number); break;
      case Effect::kEnd: end_process(process, info->number); break;
      case Effect::kNone: break;
    }
  }
}

bool signal_group(pid_t group, const SignalInfo& info) {
  bool found = false;
  for (signal_struct* process : all_processes()) {
    if (process->group != group) continue;
    post_signal(*process, info);
    found = true;
  }
  return found;
}

int sys_kill(pid_t pid, int signal) {
  if (signal < 0 || signal > kSignals) return -EINVAL;
  const signal_struct* own = cpu.current->signal;
  const SignalInfo info{signal, SI_USER, cpu.current->tgid};
  if (pid > 0) {
    task_struct* task = find_task(pid);
    return !task          ? -ESRCH
           : task->signal ? post_signal(*task->signal, info)
                          : send_sig(signal, task, 0);
  }
  if (pid != -1) return pid != INT_MIN && signal_group(pid ? -pid : own->group, info) ? 0 : -ESRCH;
  for (signal_struct* process : all_processes()) {
    if (process != own) post_signal(*process, info);
  }
  return 0;
}

int send_sig(int signal, task_struct* task, int privileged) {
  if (signal < 0 || signal > kSignals) return -EINVAL;
  if (!signal || task->exit_state) return 0;
  if (task->signal) {
    return post_signal(*task->signal, {signal, privileged ? SI_KERNEL : SI_USER,
                                       privileged ? 0 : cpu.current->tgid, 0, task});
  }
  task->pending_signals |= signal_bit(signal) & ~task->ignored_signals;
  if (signal_pending_state(task->__state, task)) wake_up_process(task);
  return 0;
}

void allow_signal(int signal) {
  if (signal > 0 && signal <= kSignals) cpu.current->ignored_signals &= ~signal_bit(signal);
}

void flush_signals(task_struct* task) {
  task->pending_signals = 0;
  if (!task->signal) return;
  task->signal->pending.clear();
  update_pending(*task->signal);
}

}  // namespace drydock
