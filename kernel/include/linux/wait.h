/* Wait queues: sleep until a condition holds. Whoever makes it hold calls wake_up(). */
#pragma once

#include "linux/errno.h"
#include "linux/sched.h"
#include "linux/spinlock.h"

#define WQ_FLAG_EXCLUSIVE 0x1

API_BEGIN
typedef struct wait_queue_head {
	spinlock_t lock;
	struct list_head head;
} wait_queue_head_t;

typedef struct wait_queue_entry {
	unsigned int flags;
	void *KEYWORD(private); /* The task. */
	/* Wakes it if its state is among @mode, and returns nonzero if it did. */
	int (*func)(struct wait_queue_entry *wait, unsigned int mode, int flags, void *key);
	struct list_head entry;
} wait_queue_entry_t;

int default_wake_function(struct wait_queue_entry *wait, unsigned int mode, int flags, void *key);
/* Also takes the entry off its queue. */
int autoremove_wake_function(struct wait_queue_entry *wait, unsigned int mode, int flags,
			     void *key);

#define __WAIT_QUEUE_HEAD_INITIALIZER(name) \
	{ __SPIN_LOCK_UNLOCKED(name.lock), LIST_HEAD_INIT((name).head) }
#define DECLARE_WAIT_QUEUE_HEAD(name) wait_queue_head_t name = __WAIT_QUEUE_HEAD_INITIALIZER(name)
#define DECLARE_WAITQUEUE(name, task) \
	wait_queue_entry_t name = { 0, task, default_wake_function, { NULL, NULL } }
#define DEFINE_WAIT(name)                                                       \
	wait_queue_entry_t name = { 0, get_current(), autoremove_wake_function, \
				    LIST_HEAD_INIT((name).entry) }

void init_waitqueue_head(wait_queue_head_t *queue);

static inline bool waitqueue_active(const wait_queue_head_t *queue)
{
	return !list_empty(&queue->head);
}

void add_wait_queue(wait_queue_head_t *queue, wait_queue_entry_t *wait);
void remove_wait_queue(wait_queue_head_t *queue, wait_queue_entry_t *wait);

/* These queue a DEFINE_WAIT() entry and set the task's state; finish_wait() undoes both. */
void prepare_to_wait(wait_queue_head_t *queue, wait_queue_entry_t *wait, int state);
void prepare_to_wait_exclusive(wait_queue_head_t *queue, wait_queue_entry_t *wait, int state);
void finish_wait(wait_queue_head_t *queue, wait_queue_entry_t *wait);

/* Wakes every ordinary waiter and @exclusive of the exclusive ones, or all for 0. Any context. */
int __wake_up(wait_queue_head_t *queue, unsigned int mode, int exclusive, void *key);
API_END

#define wake_up(queue)			 __wake_up(queue, TASK_NORMAL, 1, NULL)
#define wake_up_all(queue)		 __wake_up(queue, TASK_NORMAL, 0, NULL)
#define wake_up_interruptible(queue)	 __wake_up(queue, TASK_INTERRUPTIBLE, 1, NULL)
#define wake_up_interruptible_all(queue) __wake_up(queue, TASK_INTERRUPTIBLE, 0, NULL)

#define wake_up_interruptible_sync  wake_up_interruptible
#define wake_up_poll(queue, events) __wake_up(queue, TASK_NORMAL, 1, (void *)(long)(events))
#define wake_up_interruptible_poll(queue, events) \
	__wake_up(queue, TASK_INTERRUPTIBLE, 1, (void *)(long)(events))
#define wq_has_sleeper waitqueue_active

/*
 * Gives 0 if time ran out with the condition false, -ERESTARTSYS if a signal came first, or else
 * the jiffies left, at least 1.
 */
#define __wait_event(queue, condition, state, timeout)                    \
	({                                                                \
		DEFINE_WAIT(__waiter);                                    \
		long __left = (timeout);                                  \
		bool __met;                                               \
		might_sleep();                                            \
		while (!(__met = (condition)) && __left) {                \
			prepare_to_wait(&(queue), &__waiter, state);      \
			if ((__met = (condition)))                        \
				break;                                    \
			if (signal_pending_state(state, get_current())) { \
				__left = -ERESTARTSYS;                    \
				break;                                    \
			}                                                 \
			__left = schedule_timeout(__left);                \
		}                                                         \
		finish_wait(&(queue), &__waiter);                         \
		__met && !__left ? 1 : __left;                            \
	})

#define wait_event_timeout(queue, condition, timeout) \
	__wait_event(queue, condition, TASK_UNINTERRUPTIBLE, timeout)
#define wait_event(queue, condition) \
	((void)wait_event_timeout(queue, condition, MAX_SCHEDULE_TIMEOUT))
#define wait_event_idle(queue, condition) \
	((void)__wait_event(queue, condition, TASK_IDLE, MAX_SCHEDULE_TIMEOUT))

#define wait_event_killable(queue, condition) \
	(__wait_event(queue, condition, TASK_KILLABLE, MAX_SCHEDULE_TIMEOUT) < 0 ? -ERESTARTSYS : 0)
#define wait_event_interruptible_timeout(queue, condition, timeout) \
	__wait_event(queue, condition, TASK_INTERRUPTIBLE, timeout)
#define wait_event_interruptible(queue, condition)                                                \
	({                                                                                        \
		long __result =                                                                   \
			wait_event_interruptible_timeout(queue, condition, MAX_SCHEDULE_TIMEOUT); \
		__result < 0 ? (int)__result : 0;                                                 \
	})
