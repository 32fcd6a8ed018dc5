/* Kernel threads. */
#pragma once

#include "linux/err.h"
#include "linux/sched.h"

API_BEGIN
/* Makes a thread that waits for wake_up_process() and then runs @function. ERR_PTR() on failure. */
__printf(3, 4) struct task_struct *kthread_create(int (*function)(void *data), void *data,
						  const char *name, ...);

/* Asks the thread to end and waits. Gives its result, or -EINTR if it had not started. */
int kthread_stop(struct task_struct *task);
bool kthread_should_stop(void);
API_END

#define kthread_run(...)                                                         \
	({                                                                       \
		struct task_struct *__thread_made = kthread_create(__VA_ARGS__); \
		if (!IS_ERR(__thread_made))                                      \
			wake_up_process(__thread_made);                          \
		__thread_made;                                                   \
	})
