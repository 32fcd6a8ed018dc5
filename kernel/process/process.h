// Processes: groups of tasks that have an address space, files and a parent. A task's program is a
// C++ function. It either makes the sys_*() calls itself, as the shell's commands do, or runs ARM
// code that makes them (kernel/user/).
//
// A signal that ends a process takes effect when that function returns. Until then its sleeps end
// at once with ERESTARTSYS.
#pragma once

#include <functional>
#include <string_view>

#include "kernel/process/signal.h"

namespace drydock {

// What the layer that owns files does when a task is made and when it ends.
struct FileHooks {
  void (*inherit)(const task_struct& parent, task_struct& child, unsigned long clone_flags);
  void (*release)(task_struct& task);
};
inline FileHooks file_hooks;

// For a process between its system calls, where other tasks get their turn.
void leave_kernel();
// Called there, by whoever must not wait for virtual time to pass to hear from the host.
inline void (*on_leaving_kernel)();

inline constexpr size_t kMostUserTasks = 1024;

// Makes a task, which starts at wake_up_process(). It shares with the caller what the CLONE_ flags
// say, and has copies of the rest. `program` gives the exit status. ERR_PTR() on failure.
task_struct* clone_task(std::string_view name, unsigned long flags, std::function<int()> program);
// Starts a child with no signal handled or ignored. Returns the pid or a negative errno.
pid_t sys_fork(std::string_view name, std::function<int()> program);
// Ends the caller's other threads, and waits for that. False if the caller is to end as well.
bool end_other_threads();

// Waits for the children that `pid` picks, as waitpid() does with these options. Returns a child's
// pid, 0 after WNOHANG, -ECHILD or -ERESTARTSYS.
pid_t sys_wait(pid_t pid, int& status, int options = 0, Usage* usage = nullptr);
// Where a task waits for news of its children.
wait_queue_head_t& child_events(const task_struct& parent);

// The running process's soft limit on an RLIMIT_ resource. A kernel thread has none.
u64 limit_of(int resource);

// Every task, and every zombie, in order of pid.
std::vector<task_struct*> all_tasks();
std::vector<signal_struct*> all_processes();
task_struct* find_task(pid_t pid);

}  // namespace drydock
