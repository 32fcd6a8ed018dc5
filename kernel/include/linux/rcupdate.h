/*
 * Read-copy-update. Readers take no lock and must not sleep. An updater publishes a new version,
 * and frees the old one only after every reader that could have seen it has finished.
 */
#pragma once

#include "linux/list.h"
#include "linux/preempt.h"
#include "asm/barrier.h"

API_BEGIN
struct rcu_head {
	struct rcu_head *next;
	void (*func)(struct rcu_head *head);
};

#define rcu_read_lock	   preempt_disable
#define rcu_read_unlock	   preempt_enable
#define rcu_read_lock_bh   local_bh_disable
#define rcu_read_unlock_bh local_bh_enable

/* Sleeps until the present readers have finished. */
void synchronize_rcu(void);
#define synchronize_rcu_expedited synchronize_rcu

/* Has @func called after that instead, with soft interrupts off. Any context. */
void call_rcu(struct rcu_head *head, void (*func)(struct rcu_head *head));
void __kfree_rcu(struct rcu_head *head, size_t offset);
#define kfree_rcu(object, member)                                                             \
	((object) ? __kfree_rcu(&(object)->member, offsetof(__typeof__(*(object)), member)) : \
		    (void)0)

/* Sleeps until those calls have been made. A module that uses call_rcu() needs this as it exits. */
void rcu_barrier(void);
API_END

#define rcu_dereference(pointer) READ_ONCE(pointer)
#define rcu_dereference_bh	 rcu_dereference
#define rcu_dereference_raw	 rcu_dereference
#define rcu_access_pointer	 rcu_dereference
/* For updaters. @condition is what lockdep would test, so it is never evaluated. */
#define rcu_dereference_protected(pointer, condition) (pointer)
#define rcu_dereference_check(pointer, condition)     rcu_dereference(pointer)

#define rcu_assign_pointer(pointer, value) smp_store_release(&(pointer), value)
#define RCU_INIT_POINTER(pointer, value)   WRITE_ONCE(pointer, value)
#define rcu_replace_pointer(pointer, value, condition) \
	__atomic_exchange_n(&(pointer), value, __ATOMIC_RELEASE)
