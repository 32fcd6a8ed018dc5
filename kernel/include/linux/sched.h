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
#define TASK_WAKEKILL	     0x100
#define TASK_KILLABLE	     (TASK_WAKEKILL | TASK_UNINTERRUPTIBLE)
#define TASK_NOLOAD	     0x400
#define TASK_IDLE (TASK_UNINTERRUPTIBLE | TASK_NOLOAD) /* Waiting for work, not for a result. */

#define TASK_STOPPED (TASK_KILLABLE | TASK_NOLOAD) /* By a signal, until SIGCONT. */

#define EXIT_ZOMBIE 0x20 /* It has ended, and its parent has not yet waited for it. */
#define PF_KTHREAD  0x00200000

#define TASK_COMM_LEN	     16
#define MAX_RT_PRIO	     100
#define DEFAULT_PRIO	     120
#define MAX_SCHEDULE_TIMEOUT LONG_MAX

API_BEGIN
struct task_struct {
	unsigned int __state;
	int prio; /* Below MAX_RT_PRIO, a waking task goes ahead of the others. */
	int nice; /* Kept for those who ask. Tasks take equal turns whatever it is. */
	pid_t pid;
	char comm[TASK_COMM_LEN];
	refcount_t usage;
	struct list_head tasks;	      /* Every live task, from init_task. */
	struct list_head run_node;    /* On the run queue while waiting for the CPU. */
	struct thread_struct *thread; /* Its stack and saved registers. */

	unsigned int flags;
	pid_t tgid;
	int exit_state;
	int exit_code;
	struct task_struct *parent, *real_parent;
	struct list_head children; /* The processes that it has yet to wait for. */
	struct list_head sibling;
	unsigned long pending_signals; /* Bit N - 1 is signal N. */
	unsigned long blocked_signals;
	unsigned long ignored_signals; /* By a kernel thread. */
	struct signal_struct *signal; /* What a process's threads share. NULL in a kernel thread. */
	struct user_thread *user;     /* Its ARM registers, if it runs a program. */
	struct mm_struct *mm;	      /* These three are NULL in a kernel thread. */
	struct files_struct *files;
	struct fs_struct *fs;
};

static inline void set_user_nice(struct task_struct *task, long nice) { task->nice = (int)nice; }
static inline int task_nice(const struct task_struct *task) { return task->nice; }
static inline pid_t task_pid_nr(const struct task_struct *task) { return task->pid; }
static inline pid_t task_tgid_nr(const struct task_struct *task) { return task->tgid; }
static inline int signal_pending(const struct task_struct *task)
{
	return !!(task->pending_signals & ~task->blocked_signals);
}

/* Any signal that ends a process becomes a SIGKILL for each of its threads. */
static inline int fatal_signal_pending(const struct task_struct *task)
{
	return task->pending_signals & BIT(8) ? 1 : 0;
}

/* Whether a signal keeps the task from sleeping in this state. */
static inline int signal_pending_state(unsigned int state, const struct task_struct *task)
{
	if (state & TASK_INTERRUPTIBLE)
		return signal_pending(task);
	return state & TASK_WAKEKILL ? fatal_signal_pending(task) : 0;
}

/* The letter that ps shows. */
char task_state_to_char(const struct task_struct *task);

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
long schedule_timeout_killable(long timeout);

/* Returns 1 if the task was asleep. Any context. */
int wake_up_process(struct task_struct *task);

/* Lets other tasks run if their turn has come, and returns 1 if they did. */
int cond_resched(void);

/* Gives a task real-time priority. */
void sched_set_fifo(struct task_struct *task);
API_END
