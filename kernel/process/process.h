// Processes: tasks that have an address space, files and a parent. A process's program is a C++
// function, which reaches the kernel through the sys_*() calls.
//
// A signal takes effect when the program returns. Until then its sleeps end at once with EINTR.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "linux/sched/signal.h"

namespace drydock {

// What the layer that owns files does when a process is made and when it ends.
struct FileHooks {
  void (*inherit)(const task_struct& parent, task_struct& child);
  void (*release)(task_struct& task);
};
inline FileHooks file_hooks;

// Starts a child with copies of the caller's memory and file table; a kernel thread's child starts
// with none in use. `program` gives the exit status. Returns the pid or a negative errno.
pid_t sys_fork(std::string_view name, std::function<int()> program);

// Waits for this child, or for any if `pid` is -1. `status` is as WIFEXITED() and its kin expect.
// Returns the child's pid, 0 if none has ended and `block` is false, -ECHILD or -EINTR.
pid_t sys_wait(pid_t pid, int& status, bool block = true);

int sys_kill(pid_t pid, int signal);

// Every task, and every zombie, in order of pid.
std::vector<task_struct*> all_tasks();
task_struct* find_task(pid_t pid);

}  // namespace drydock
