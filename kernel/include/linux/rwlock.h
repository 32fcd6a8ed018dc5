/* Spinlocks that many readers may hold at once. A reader in an interrupt only obliges the writers
 * to mask it. */
#pragma once

#include "linux/spinlock.h"

API_BEGIN
typedef struct {
	spinlock_t writer;
	int readers;
} rwlock_t;

#define __RW_LOCK_UNLOCKED(name) { __SPIN_LOCK_UNLOCKED(name), 0 }
#define DEFINE_RWLOCK(name)	 rwlock_t name = __RW_LOCK_UNLOCKED(name)
#define rwlock_init(lock)	 ((lock)->readers = 0, spin_lock_init(&(lock)->writer))

/* The trylocks give 1 if the lock was taken. */
void read_lock(rwlock_t *lock);
int read_trylock(rwlock_t *lock);
void read_unlock(rwlock_t *lock);
void write_lock(rwlock_t *lock);
int write_trylock(rwlock_t *lock);
void write_unlock(rwlock_t *lock);
API_END

#define read_lock_bh(lock)		     (local_bh_disable(), read_lock(lock))
#define read_unlock_bh(lock)		     (read_unlock(lock), local_bh_enable())
#define read_lock_irq(lock)		     (local_irq_disable(), read_lock(lock))
#define read_unlock_irq(lock)		     (read_unlock(lock), local_irq_enable())
#define read_lock_irqsave(lock, flags)	     (local_irq_save(flags), read_lock(lock))
#define read_unlock_irqrestore(lock, flags)  (read_unlock(lock), local_irq_restore(flags))
#define write_lock_bh(lock)		     (local_bh_disable(), write_lock(lock))
#define write_unlock_bh(lock)		     (write_unlock(lock), local_bh_enable())
#define write_lock_irq(lock)		     (local_irq_disable(), write_lock(lock))
#define write_unlock_irq(lock)		     (write_unlock(lock), local_irq_enable())
#define write_lock_irqsave(lock, flags)	     (local_irq_save(flags), write_lock(lock))
#define write_unlock_irqrestore(lock, flags) (write_unlock(lock), local_irq_restore(flags))
