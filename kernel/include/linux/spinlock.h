/*
 * Spinlocks. The holder must not sleep. A lock that a soft or hard interrupt also takes must be
 * taken everywhere else with the _bh form, or the _irq or _irqsave form.
 */
#pragma once

#include "linux/atomic.h"
#include "linux/kernel.h"
#include "linux/preempt.h"

API_BEGIN
typedef struct spinlock {
	bool locked;
	u16 lock_class; /* For the checker of locks. 0 if it has not been initialised. */
} spinlock_t;

#define __LOCK_CLASS_UNASSIGNED	   1
#define __SPIN_LOCK_UNLOCKED(name) { false, __LOCK_CLASS_UNASSIGNED }
#define DEFINE_SPINLOCK(name)	   spinlock_t name = __SPIN_LOCK_UNLOCKED(name)

void spin_lock_init(spinlock_t *lock);
static inline int spin_is_locked(const spinlock_t *lock) { return lock->locked; }

void spin_lock(spinlock_t *lock);
int spin_trylock(spinlock_t *lock); /* 1 if it was taken. */
void spin_unlock(spinlock_t *lock);

void spin_lock_bh(spinlock_t *lock);
void spin_unlock_bh(spinlock_t *lock);

/* For callers that know that interrupts are on. */
void spin_lock_irq(spinlock_t *lock);
void spin_unlock_irq(spinlock_t *lock);

unsigned long _spin_lock_irqsave(spinlock_t *lock);
#define spin_lock_irqsave(lock, flags) ((void)((flags) = _spin_lock_irqsave(lock)))
void spin_unlock_irqrestore(spinlock_t *lock, unsigned long flags);
API_END

/* Raw spinlocks differ only under PREEMPT_RT. */
#define raw_spinlock_t		   spinlock_t
#define DEFINE_RAW_SPINLOCK	   DEFINE_SPINLOCK
#define raw_spin_lock_init	   spin_lock_init
#define raw_spin_lock		   spin_lock
#define raw_spin_unlock		   spin_unlock
#define raw_spin_lock_irq	   spin_lock_irq
#define raw_spin_unlock_irq	   spin_unlock_irq
#define raw_spin_lock_irqsave	   spin_lock_irqsave
#define raw_spin_unlock_irqrestore spin_unlock_irqrestore

#include "linux/rwlock.h"
