#include "kernel/process/process.h"

#include <algorithm>
#include <bit>

#include "kernel/core/entries.h"
#include "kernel/sched/scheduler.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

constexpr int kSignals = 31;

DECLARE_WAIT_QUEUE_HEAD(process_ended);

void release_zombie(task_struct& task) {
  list_del_init(&task.sibling);
  put_task_struct(&task);
}

// The idle task adopts orphans, and waits for none of them.
void exit_process(int status) {
  task_struct& self = *cpu.current;
  self.exit_code =
      self.pending_signals ? std::countr_zero(self.pending_signals) + 1 : (status & 0xff) << 8;
  destroy_mm(std::exchange(self.mm, nullptr));
  file_hooks.release(self);
  for (task_struct& child : entries<&task_struct::sibling>(self.children)) {
    child.parent = child.real_parent = &init_task;
    list_move_tail(&child.sibling, &init_task.children);
    if (child.exit_state) release_zombie(child);
  }
  self.exit_state = EXIT_ZOMBIE;
  if (self.parent == &init_task) release_zombie(self);
  wake_up_all(&process_ended);
}

}  // namespace

pid_t sys_fork(std::string_view name, std::function<int()> program) {
  might_sleep();
  task_struct& parent = *cpu.current;
  mm_struct* mm = parent.mm ? duplicate_mm(*parent.mm) : create_mm();
  if (!mm) return -ENOMEM;
  task_struct* child =
      create_task(name, [program = std::move(program)] { exit_process(program()); });
  if (!child) {
    destroy_mm(mm);
    return -EAGAIN;
  }
  child->flags &= ~PF_KTHREAD;
  child->ignored_signals =
      BIT(SIGCHLD - 1) | BIT(SIGCONT - 1) | BIT(SIGURG - 1) | BIT(SIGWINCH - 1);
  child->mm = mm;
  child->parent = child->real_parent = &parent;
  list_add_tail(&get_task_struct(child)->sibling, &parent.children);
  file_hooks.inherit(parent, *child);
  wake_up_process(child);
  return child->pid;
}

pid_t sys_wait(pid_t pid, int& status, bool block) {
  pid_t result = 0;
  const int error = wait_interruptibly(process_ended, [&] {
    if (result > 0) return true;
    result = -ECHILD;
    for (task_struct& child : entries<&task_struct::sibling>(cpu.current->children)) {
      if (pid != -1 && child.pid != pid) continue;
      result = child.exit_state ? child.pid : 0;
      if (!result) continue;
      status = child.exit_code;
      release_zombie(child);
      break;
    }
    return result || !block;
  });
  return error ? -EINTR : result;
}

std::vector<task_struct*> all_tasks() {
  std::vector<task_struct*> tasks;
  for (task_struct& task : entries<&task_struct::tasks>(init_task.tasks)) {
    tasks.push_back(&task);
    for (task_struct& child : entries<&task_struct::sibling>(task.children)) {
      if (list_empty(&child.tasks)) tasks.push_back(&child);
    }
  }
  std::ranges::sort(tasks, {}, &task_struct::pid);
  return tasks;
}

task_struct* find_task(pid_t pid) {
  const std::vector<task_struct*> tasks = all_tasks();
  const auto found = std::ranges::find(tasks, pid, &task_struct::pid);
  return found == tasks.end() ? nullptr : *found;
}

char task_state_to_char(const task_struct* task) {
  if (task->exit_state) return 'Z';
  if (task->__state == TASK_IDLE) return 'I';
  return task->__state & TASK_INTERRUPTIBLE     ? 'S'
         : task->__state & TASK_UNINTERRUPTIBLE ? 'D'
                                                : 'R';
}

int send_sig(int signal, task_struct* task, int /*privileged*/) {
  if (signal < 0 || signal > kSignals) return -EINVAL;
  if (!signal || task->exit_state || task->ignored_signals & BIT(signal - 1)) return 0;
  task->pending_signals |= BIT(signal - 1);
  if (signal_pending_state(task->__state, task)) wake_up_process(task);
  return 0;
}

int sys_kill(pid_t pid, int signal) {
  task_struct* task = find_task(pid);
  return task ? send_sig(signal, task, 0) : -ESRCH;
}

void allow_signal(int signal) {
  if (signal > 0 && signal <= kSignals) cpu.current->ignored_signals &= ~BIT(signal - 1);
}

void flush_signals(task_struct* task) { task->pending_signals = 0; }

}  // namespace drydock
