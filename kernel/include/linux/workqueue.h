/* Work that a kernel thread runs later, so it may sleep. One item never runs twice at once. */
#pragma once

#include "linux/timer.h"

/* Accepted for their effect on Linux's placing of threads, which one CPU does not need. */
#define WQ_UNBOUND	   0x02
#define WQ_FREEZABLE	   0x04
#define WQ_MEM_RECLAIM	   0x08
#define WQ_HIGHPRI	   0x10
#define WQ_CPU_INTENSIVE   0x20
#define WQ_POWER_EFFICIENT 0x80

API_BEGIN
struct workqueue_struct;
struct work_struct;
typedef void (*work_func_t)(struct work_struct *work);

struct work_struct {
	struct list_head entry;
	work_func_t func;
	struct workqueue_struct *wq;
	u64 ticket;		 /* Its place in the order of queueing. */
	bool pending;		 /* Queued, or waiting for its delay. */
	unsigned int cancelling; /* Queueing is refused while it is disabled or a cancel waits. */
};

struct delayed_work {
	struct work_struct work;
	struct timer_list timer;
};

extern struct workqueue_struct *const system_wq;
#define system_highpri_wq	  system_wq
#define system_long_wq		  system_wq
#define system_unbound_wq	  system_wq
#define system_freezable_wq	  system_wq
#define system_power_efficient_wq system_wq

void delayed_work_timer_fn(struct timer_list *timer);

#define __WORK_INITIALIZER(name, function) \
	{ LIST_HEAD_INIT((name).entry), function, NULL, 0, false, 0 }
#define DECLARE_WORK(name, function) struct work_struct name = __WORK_INITIALIZER(name, function)
#define DECLARE_DELAYED_WORK(name, function)                                    \
	struct delayed_work name = { __WORK_INITIALIZER((name).work, function), \
				     __TIMER_INITIALIZER(delayed_work_timer_fn, TIMER_IRQSAFE) }

void INIT_WORK(struct work_struct *work, work_func_t function);
void INIT_DELAYED_WORK(struct delayed_work *work, work_func_t function);
#define INIT_DEFERRABLE_WORK INIT_DELAYED_WORK

static inline struct delayed_work *to_delayed_work(struct work_struct *work)
{
	return container_of(work, struct delayed_work, work);
}

static inline bool work_pending(const struct work_struct *work) { return work->pending; }

static inline bool delayed_work_pending(const struct delayed_work *work)
{
	return work->work.pending;
}

/* At most @max_active of its items run at once; 0 means many. NULL on failure. */
__printf(1, 4) struct workqueue_struct *alloc_workqueue(const char *name, unsigned int flags,
							int max_active, ...);
#define alloc_ordered_workqueue(name, flags, ...) alloc_workqueue(name, flags, 1, ##__VA_ARGS__)
#define create_workqueue(name)			  alloc_workqueue("%s", WQ_MEM_RECLAIM, 1, name)
#define create_singlethread_workqueue		  create_workqueue
/* Runs what is queued first. */
void destroy_workqueue(struct workqueue_struct *wq);

/* False if it was pending already, and then nothing changes. Any context. */
bool queue_work(struct workqueue_struct *wq, struct work_struct *work);
bool queue_delayed_work(struct workqueue_struct *wq, struct delayed_work *work,
			unsigned long delay);
static inline bool schedule_work(struct work_struct *work) { return queue_work(system_wq, work); }

static inline bool schedule_delayed_work(struct delayed_work *work, unsigned long delay)
{
	return queue_delayed_work(system_wq, work, delay);
}

/* Queues it with this delay whether or not it was pending, and says whether it was. */
bool mod_delayed_work(struct workqueue_struct *wq, struct delayed_work *work, unsigned long delay);

/* True if it was pending. The _sync forms sleep until it is not running either. */
bool cancel_work(struct work_struct *work);
bool cancel_work_sync(struct work_struct *work);
bool cancel_delayed_work(struct delayed_work *work);
bool cancel_delayed_work_sync(struct delayed_work *work);

/* These cancel it too, and it cannot be queued until it is enabled as often. */
static inline bool disable_work_sync(struct work_struct *work)
{
	work->cancelling++;
	return cancel_work_sync(work);
}
static inline bool disable_delayed_work_sync(struct delayed_work *work)
{
	work->work.cancelling++;
	return cancel_delayed_work_sync(work);
}
static inline bool enable_work(struct work_struct *work) { return !--work->cancelling; }
static inline bool enable_delayed_work(struct delayed_work *work)
{
	return enable_work(&work->work);
}

/* These sleep until what was queued before the call has run. True if there was anything. */
bool flush_work(struct work_struct *work);
bool flush_delayed_work(struct delayed_work *work);
void flush_workqueue(struct workqueue_struct *wq);
/* Also waits for what those items queue. */
void drain_workqueue(struct workqueue_struct *wq);
API_END
