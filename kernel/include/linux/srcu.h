/* RCU whose readers may sleep. A grace period here lasts until there is no reader at all. */
#pragma once

#include "linux/rcupdate.h"
#include "linux/wait.h"

API_BEGIN
struct srcu_struct {
	int readers;
	wait_queue_head_t idle;
};

static inline int init_srcu_struct(struct srcu_struct *srcu)
{
	srcu->readers = 0;
	init_waitqueue_head(&srcu->idle);
	return 0;
}

static inline void cleanup_srcu_struct(struct srcu_struct *srcu) { WARN_ON(srcu->readers); }

/* What this gives is for the unlock. */
static inline int srcu_read_lock(struct srcu_struct *srcu)
{
	srcu->readers++;
	return 0;
}

static inline void srcu_read_unlock(struct srcu_struct *srcu, int index)
{
	if (!--srcu->readers)
		wake_up_all(&srcu->idle);
}
API_END

#define synchronize_srcu(srcu)		wait_event((srcu)->idle, !(srcu)->readers)
#define srcu_dereference(pointer, srcu) READ_ONCE(pointer)
