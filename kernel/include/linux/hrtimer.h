/* Timers that count nanoseconds. The function runs in a hard interrupt. */
#pragma once

#include "linux/timer.h"

API_BEGIN
enum hrtimer_mode { HRTIMER_MODE_ABS = 0, HRTIMER_MODE_REL = 1 };

enum hrtimer_restart { HRTIMER_NORESTART, HRTIMER_RESTART };

struct hrtimer {
	struct timerqueue_node node;
	/* To repeat, call hrtimer_forward_now() and return HRTIMER_RESTART. */
	enum hrtimer_restart (*function)(struct hrtimer *timer);
};

/* Clears @function, so set that afterwards. On any clock, an expiry is a time since power-on. */
void hrtimer_init(struct hrtimer *timer, clockid_t clock, enum hrtimer_mode mode);
void hrtimer_start(struct hrtimer *timer, ktime_t time, enum hrtimer_mode mode);

/* Linux may fire such a timer up to @slack late, to save a wake-up. Here it is on time. */
static inline void hrtimer_start_range_ns(struct hrtimer *timer, ktime_t time, u64 slack,
					  enum hrtimer_mode mode)
{
	hrtimer_start(timer, time, mode);
}

/* 1 if it was queued, 0 if not. The first gives -1 while the function runs; the second waits. */
int hrtimer_try_to_cancel(struct hrtimer *timer);
int hrtimer_cancel(struct hrtimer *timer);

/* Queued, or its function is running. */
bool hrtimer_active(const struct hrtimer *timer);

static inline bool hrtimer_is_queued(const struct hrtimer *timer)
{
	return timerqueue_node_queued(&timer->node);
}

static inline ktime_t hrtimer_get_expires(const struct hrtimer *timer)
{
	return timer->node.expires;
}

/* Moves the expiry past @now in steps of @interval, and returns how many that took. */
u64 hrtimer_forward(struct hrtimer *timer, ktime_t now, ktime_t interval);

static inline u64 hrtimer_forward_now(struct hrtimer *timer, ktime_t interval)
{
	return hrtimer_forward(timer, ktime_get(), interval);
}

/* Queues it for the expiry that it has. */
static inline void hrtimer_restart(struct hrtimer *timer)
{
	hrtimer_start(timer, hrtimer_get_expires(timer), HRTIMER_MODE_ABS);
}
API_END
