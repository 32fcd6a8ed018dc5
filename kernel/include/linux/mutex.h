/* Locks that sleep. Only a task may take one, and only its holder may release it. */
#pragma once

#include "linux/wait.h"

API_BEGIN
struct mutex {
	struct task_struct *owner;
	wait_queue_head_t waiters;
};

#define __MUTEX_INITIALIZER(name) { NULL, __WAIT_QUEUE_HEAD_INITIALIZER((name).waiters) }
#define DEFINE_MUTEX(name)	  struct mutex name = __MUTEX_INITIALIZER(name)

void mutex_init(struct mutex *lock);
/* Declares that it will not be used again. It must be unlocked. */
void mutex_destroy(struct mutex *lock);

void mutex_lock(struct mutex *lock);
int mutex_lock_interruptible(struct mutex *lock); /* 0 if it was taken. */
int mutex_trylock(struct mutex *lock);		  /* 1 if it was taken. */
void mutex_unlock(struct mutex *lock);
static inline bool mutex_is_locked(const struct mutex *lock) { return lock->owner; }
API_END
