/* Sleeping locks that many readers may hold at once. A waiting writer keeps new readers out. */
#pragma once

#include "linux/rwlock.h"
#include "linux/mutex.h"

API_BEGIN
struct rw_semaphore {
	struct mutex writer; /* Readers pass through it. */
	int readers;
	wait_queue_head_t readers_gone;
};

#define __RWSEM_INITIALIZER(name)                \
	{ __MUTEX_INITIALIZER((name).writer), 0, \
	  __WAIT_QUEUE_HEAD_INITIALIZER((name).readers_gone) }
#define DECLARE_RWSEM(name) struct rw_semaphore name = __RWSEM_INITIALIZER(name)
#define init_rwsem(sem) \
	((sem)->readers = 0, mutex_init(&(sem)->writer), init_waitqueue_head(&(sem)->readers_gone))

/* The trylocks give 1 if it was taken. */
void down_read(struct rw_semaphore *sem);
int down_read_trylock(struct rw_semaphore *sem);
void up_read(struct rw_semaphore *sem);
void down_write(struct rw_semaphore *sem);
int down_write_trylock(struct rw_semaphore *sem);
void up_write(struct rw_semaphore *sem);
/* Turns the writer into a reader, with no gap. */
void downgrade_write(struct rw_semaphore *sem);

static inline int rwsem_is_locked(const struct rw_semaphore *sem)
{
	return sem->readers || mutex_is_locked(&sem->writer);
}
API_END
