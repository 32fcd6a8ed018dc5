// Sending signals, and choosing what each does. kernel/user/ runs the handlers.
#pragma once

#include "kernel/process/group.h"

namespace drydock {

// Woken by every signal to any process, for waiters that may outlive theirs.
inline wait_queue_head_t signal_posted = __WAIT_QUEUE_HEAD_INITIALIZER(signal_posted);

// Any context. -EAGAIN if too many are queued.
int post_signal(signal_struct& process, const SignalInfo& info);
// For a fault in the running thread, which may neither block nor ignore it.
void force_signal(int signal, int code, unsigned long address);
// To every process of a process group. False if there is none.
bool signal_group(pid_t group, const SignalInfo& info);
// As kill() takes `pid`: a process, the caller's group, everybody, or minus a group.
int sys_kill(pid_t pid, int signal);

// Tells every thread to end, unless that has been done. `exit_code` is as wait() gives it.
void end_process(signal_struct& process, int exit_code);
// Works out each thread's pending_signals again, and wakes those that have one to take.
void update_pending(signal_struct& process);
void set_signal_action(int signal, const SignalAction& action);
void set_blocked_signals(unsigned long mask);

// Removes one of these from what is pending for the running thread.
std::optional<SignalInfo> dequeue_signal(unsigned long wanted);
// The next signal that has a handler. Those before it are ignored, or stop or end the process.
std::optional<SignalInfo> next_handled_signal();

// Wakes the parent of a process that has ended, stopped or continued. `code` is a CLD_ value.
void notify_parent(const signal_struct& child, int code, int status);

}  // namespace drydock
