/* Counting semaphores. They have no owner, and up() and down_trylock() work in any context. */
#pragma once

#include "linux/completion.h"

API_BEGIN
/* Each unit of the count is one completion that nobody has waited for. */
struct semaphore {
	struct completion units;
};

#define __SEMAPHORE_INITIALIZER(name, count)                                    \
	{                                                                       \
		{                                                               \
			count, __WAIT_QUEUE_HEAD_INITIALIZER((name).units.wait) \
		}                                                               \
	}
#define DEFINE_SEMAPHORE(name, count) struct semaphore name = __SEMAPHORE_INITIALIZER(name, count)

static inline void sema_init(struct semaphore *sem, int count)
{
	init_completion(&sem->units);
	sem->units.done = count;
}

static inline void up(struct semaphore *sem) { complete(&sem->units); }
static inline void down(struct semaphore *sem) { wait_for_completion(&sem->units); }

/* These give 0 if it was taken. Beware: so does down_trylock(), unlike other trylocks. */
static inline int down_trylock(struct semaphore *sem)
{
	return !try_wait_for_completion(&sem->units);
}
static inline int down_interruptible(struct semaphore *sem)
{
	return wait_for_completion_interruptible(&sem->units) ? -EINTR : 0;
}
static inline int down_timeout(struct semaphore *sem, long timeout)
{
	return wait_for_completion_timeout(&sem->units, timeout) ? 0 : -ETIME;
}
API_END
