/* Tasks and the scheduler. */
#pragma once

#include "linux/jiffies.h"
#include "linux/kernel.h"
#include "linux/list.h"
#include "linux/refcount.h"

#define TASK_RUNNING	     0x0
#define TASK_INTERRUPTIBLE   0x1
#define TASK_UNINTERRUPTIBLE 0x2
#define TASK_NORMAL	     (TASK_INTERRUPTIBLE | TASK_UNINTERRUPTIBLE)
#define TASK_DEAD	     0x80
#define TASK_NOLOAD	     0x400
#define TASK_IDLE (TASK_UNINTERRUPTIBLE | TASK_NOLOAD) /* Waiting for work, not for a result. */

#define TASK_COMM_LEN	     16
#define MAX_RT_PRIO	     100
#define DEFAULT_PRIO	     120
#define MAX_SCHEDULE_TIMEOUT LONG_MAX

API_BEGIN
struct task_struct {
	unsigned int __state;
	int prio; /* Below MAX_RT_PRIO, a waking task goes ahead of the others. */
	pid_t pid;
	char comm[TASK_COMM_LEN];
	refcount_t usage;
	struct list_head tasks;	      /* Every live task, from init_task. */
	struct list_head run_node;    /* On the run queue while waiting for the CPU. */
	struct thread_struct *thread; /* Its stack and saved registers. */
};

/* The idle task, which has pid 0. */
extern struct task_struct init_task;

struct task_struct *get_current(void);
#ifndef __cplusplus
#define current get_current()
#endif

/* A reference keeps the struct, though not the task, alive. */
struct task_struct *get_task_struct(struct task_struct *task);
void put_task_struct(struct task_struct *task);

/*
 * To sleep: set the state, check the condition, then schedule(). A wake-up in between sets the
 * state back to TASK_RUNNING, so it is not lost.
 */
void set_current_state(unsigned int state);
#define __set_current_state set_current_state
void schedule(void);

/* Sleeps for at most @timeout jiffies and returns how many are left. */
long schedule_timeout(long timeout);
long schedule_timeout_interruptible(long timeout);
long schedule_timeout_uninterruptible(long timeout);

/* Returns 1 if the task was asleep. Any context. */
int wake_up_process(struct task_struct *task);

/* Lets other tasks run if their turn has come, and returns 1 if they did. */
int cond_resched(void);

/* Gives a task real-time priority. */
void sched_set_fifo(struct task_struct *task);
API_END
