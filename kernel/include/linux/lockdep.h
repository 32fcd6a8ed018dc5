/* Statements about locks. The checker gives each lock its class by where it was initialised. */
#pragma once

#include "linux/bug.h"
#include "linux/rwsem.h"

API_BEGIN
struct lock_class_key {
	char unused;
};

static inline bool __spinlock_is_held(const spinlock_t *lock) { return spin_is_locked(lock); }
static inline bool __mutex_is_held(const struct mutex *lock)
{
	return lock->owner == get_current();
}
static inline bool __rwsem_is_held(const struct rw_semaphore *lock)
{
	return lock->readers || __mutex_is_held(&lock->writer);
}
API_END

#ifndef __cplusplus
#define lockdep_is_held(lock)                   \
	_Generic(*(lock),                       \
		spinlock_t: __spinlock_is_held, \
		struct mutex: __mutex_is_held,  \
		struct rw_semaphore: __rwsem_is_held)(lock)
#define lockdep_assert_held(lock)      ((void)WARN(!lockdep_is_held(lock), "%s is not held", #lock))
#define lockdep_assert_held_once       lockdep_assert_held
#define lockdep_assert_not_held(lock)  ((void)WARN(lockdep_is_held(lock), "%s is held", #lock))
#define lockdep_assert_irqs_disabled() ((void)WARN(!irqs_disabled(), "interrupts are on"))
#define lockdep_assert_irqs_enabled()  ((void)WARN(irqs_disabled(), "interrupts are off"))
#endif
