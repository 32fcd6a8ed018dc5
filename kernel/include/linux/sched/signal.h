/* Signals. One ends an interruptible sleep, and takes effect on the way out of the kernel.
 */
#pragma once

#include "linux/sched.h"

#ifdef __cplusplus
#include <csignal>
#else
#define SIGHUP	1
#define SIGINT	2
#define SIGBUS	7
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGTERM 15
#define SIGCHLD 17
#define SIGIO	29
#endif

API_BEGIN
/* Any context. -EINVAL for a number that is no signal's. */
int send_sig(int signal, struct task_struct *task, int privileged);

/* A kernel thread ignores every signal until it allows it. */
void allow_signal(int signal);
void flush_signals(struct task_struct *task);
API_END

#define next_task(task)	       list_entry((task)->tasks.next, struct task_struct, tasks)
#define for_each_process(task) for ((task) = &init_task; ((task) = next_task(task)) != &init_task;)
