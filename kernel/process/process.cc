#include "kernel/process/process.h"

#include <sched.h>
#include <sys/wait.h>

#include <algorithm>
#include <map>

#include "kernel/core/entries.h"
#include "kernel/core/machine.h"
#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"
#include "kernel/vm/vm.h"
#include "soc/cpu/inspector.h"

namespace drydock {
namespace {

DECLARE_WAIT_QUEUE_HEAD(kernel_threads_children);
// A leader stays here until it has been waited for.
std::map<pid_t, task_struct*> user_tasks;

bool has_ended(const task_struct& leader) { return leader.signal->threads.empty(); }

// Such as when the host has no memory left. Nothing above a task could catch it.
int run_or_halt(const std::function<int()>& program) {
  std::string why;
  try {
    return program();
  } catch (const std::exception& error) {
    why = error.what();
  }
  pr_emerg("%s has stopped the simulator: %s\n", cpu.current->comm, why.c_str());
  halt();
}

void release_zombie(task_struct& leader) {
  user_tasks.erase(leader.pid);
  list_del_init(&leader.sibling);
  delete std::exchange(leader.signal, nullptr);
  put_task_struct(&leader);
}

// The idle task adopts orphans, and waits for none of them.
void finish_process(signal_struct& process) {
  task_struct& leader = *process.leader;
  process.alarm.reset();
  process.timers.clear();
  const int code = leader.exit_code = process.exit_code.value_or(leader.exit_code);
  for (soc::arm::Inspector* inspector : soc::arm::inspectors) inspector->exited(leader.pid, code);
  for (task_struct& child : entries<&task_struct::sibling>(leader.children)) {
    child.parent = child.real_parent = &init_task;
    list_move_tail(&child.sibling, &init_task.children);
    if (has_ended(child)) release_zombie(child);
  }
  notify_parent(process, WIFEXITED(code) ? CLD_EXITED : CLD_KILLED,
                WIFEXITED(code) ? WEXITSTATUS(code) : code);
  const signal_struct* parent = leader.parent->signal;
  if (leader.parent == &init_task ||
      (parent && (parent->actions[SIGCHLD].handler == SignalAction::kIgnore ||
                  parent->actions[SIGCHLD].flags & SA_NOCLDWAIT)))
    release_zombie(leader);
}

void exit_thread(int status) {
  task_struct& self = *cpu.current;
  signal_struct& process = *self.signal;
  put_mm(std::exchange(self.mm, nullptr));
  file_hooks.release(self);
  self.exit_state = EXIT_ZOMBIE;
  process.leader->exit_code = W_EXITCODE(status & 0xff, 0);
  std::erase(process.threads, &self);
  std::erase_if(process.pending, [&self](const SignalInfo& each) { return each.thread == &self; });
  if (&self != process.leader) {
    user_tasks.erase(self.pid);
    self.signal = nullptr;
  }
  wake_up_all(&process.changed);
  if (process.threads.empty()) finish_process(process);
}

void start_process(task_struct& child, task_struct& caller) {
  task_struct& parent = caller.signal ? *caller.signal->leader : caller;
  child.signal = new signal_struct{.leader = get_task_struct(&child), .started = now()};

  child.signal->group = caller.signal ? caller.signal->group : child.pid;
  child.signal->session = caller.signal ? caller.signal->session : child.pid;
  child.signal->limits[RLIMIT_CORE].soft = 0;
  if (caller.signal) {
    child.signal->actions = caller.signal->actions;
    child.signal->limits = caller.signal->limits;
  }
  child.parent = child.real_parent = &parent;
  list_add_tail(&child.sibling, &parent.children);
}

bool is_picked(const task_struct& child, pid_t pid) {
  if (pid > 0) return child.pid == pid;
  return pid == -1 || child.signal->group == (pid ? -int64_t{pid} : cpu.current->signal->group);
}

// Gives 0 if the child has nothing to tell.
pid_t take_news(task_struct& child, int& status, int options, Usage* usage) {
  signal_struct& process = *child.signal;
  const pid_t pid = child.pid;
  const bool wanted = process.unreported && options & (process.stopped ? WUNTRACED : WCONTINUED);
  if (!has_ended(child) && !wanted) return 0;
  status = has_ended(child) ? child.exit_code : process.unreported;
  Usage total = process.own;
  total += process.children;
  if (usage) *usage = total;
  if (options & WNOWAIT) return pid;
  process.unreported = 0;
  if (!has_ended(child)) return pid;
  if (cpu.current->signal) cpu.current->signal->children += total;
  release_zombie(child);
  return pid;
}

}  // namespace

task_struct* clone_task(std::string_view name, unsigned long flags, std::function<int()> program) {
  might_sleep();
  task_struct& caller = *cpu.current;
  if (user_tasks.size() >= kMostUserTasks) return error_pointer(-EAGAIN);
  mm_struct* mm = !caller.mm         ? create_mm()
                  : flags & CLONE_VM ? get_mm(caller.mm)
                                     : duplicate_mm(*caller.mm);
  if (!mm) return error_pointer(-ENOMEM);
  // One that is being killed must leave no child behind that the killer has missed.
  task_struct* child =
      fatal_signal_pending(&caller) ? nullptr : create_task(name, [program = std::move(program)] {
        exit_thread(run_or_halt(program));
      });
  if (!child) {
    put_mm(mm);
    return error_pointer(-EAGAIN);
  }
  child->flags &= ~PF_KTHREAD;
  child->blocked_signals = caller.blocked_signals;
  child->nice = caller.nice;
  child->mm = mm;
  if (flags & CLONE_THREAD) {
    child->signal = caller.signal;
    child->tgid = caller.tgid;
  } else {
    start_process(*child, caller);
  }
  child->signal->threads.push_back(child);
  user_tasks[child->pid] = child;
  update_pending(*child->signal);
  file_hooks.inherit(caller, *child, flags);
  return child;
}

pid_t sys_fork(std::string_view name, std::function<int()> program) {
  task_struct* child = clone_task(name, 0, std::move(program));
  if (IS_ERR(child)) return PTR_ERR_OR_ZERO(child);
  child->signal->actions = {};
  wake_up_process(child);
  return child->pid;
}

bool end_other_threads() {
  task_struct& self = *cpu.current;
  signal_struct& process = *self.signal;
  if (fatal_signal_pending(&self)) return false;
  process.survivor = &self;
  update_pending(process);
  wait_until(process.changed, [&] { return process.threads.size() == 1; }, TASK_IDLE);
  process.survivor = nullptr;
  return !fatal_signal_pending(&self);
}

wait_queue_head_t& child_events(const task_struct& parent) {
  return parent.signal ? parent.signal->changed : kernel_threads_children;
}

pid_t sys_wait(pid_t pid, int& status, int options, Usage* usage) {
  const task_struct& parent = cpu.current->signal ? *cpu.current->signal->leader : *cpu.current;
  pid_t result = 0;
  const int error = wait_interruptibly(child_events(parent), [&] {
    if (result > 0) return true;
    result = -ECHILD;
    for (task_struct& child : entries<&task_struct::sibling>(parent.children)) {
      if (is_picked(child, pid) && (result = take_news(child, status, options, usage))) break;
    }
    return result || options & WNOHANG;
  });
  return error ? error : result;
}

void leave_kernel() {
  if (on_leaving_kernel) on_leaving_kernel();
  cond_resched();
}

u64 limit_of(int resource) {
  return cpu.current->signal ? cpu.current->signal->limits[resource].soft : RLIM_INFINITY;
}

std::vector<task_struct*> all_tasks() {
  std::vector<task_struct*> tasks;
  for (task_struct& task : entries<&task_struct::tasks>(init_task.tasks)) {
    if (task.flags & PF_KTHREAD) tasks.push_back(&task);
  }
  for (const auto& [pid, task] : user_tasks) tasks.push_back(task);
  std::ranges::sort(tasks, {}, &task_struct::pid);
  return tasks;
}

std::vector<signal_struct*> all_processes() {
  std::vector<signal_struct*> processes;
  for (const auto& [pid, task] : user_tasks) {
    if (pid == task->tgid) processes.push_back(task->signal);
  }
  return processes;
}

task_struct* find_task(pid_t pid) {
  if (const auto found = user_tasks.find(pid); found != user_tasks.end()) return found->second;
  for (task_struct& task : entries<&task_struct::tasks>(init_task.tasks)) {
    if (task.pid == pid && task.flags & PF_KTHREAD) return &task;
  }
  return nullptr;
}

char task_state_to_char(const task_struct* task) {
  if (task->exit_state) return 'Z';
  if (task->__state == TASK_IDLE) return 'I';
  if (task->__state == TASK_STOPPED) return 'T';
  return task->__state & TASK_INTERRUPTIBLE     ? 'S'
         : task->__state & TASK_UNINTERRUPTIBLE ? 'D'
                                                : 'R';
}

}  // namespace drydock
