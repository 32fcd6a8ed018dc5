/* Timers that count jiffies. The function runs once, in a soft interrupt, and must not sleep. */
#pragma once

#include "linux/kernel.h"
#include "linux/ktime.h"
#include "linux/list.h"
#include "linux/timerqueue.h"

#define TIMER_DEFERRABLE 0x00080000
#define TIMER_IRQSAFE	 0x00200000 /* The function runs with interrupts off. */

API_BEGIN
struct timer_list {
	struct timerqueue_node entry;
	unsigned long expires;
	void (*function)(struct timer_list *timer);
	u32 flags;
};

#define __TIMER_INITIALIZER(callback, flags) { { { 0, NULL, NULL }, 0 }, 0, callback, flags }
#define DEFINE_TIMER(name, callback) struct timer_list name = __TIMER_INITIALIZER(callback, 0)

void timer_setup(struct timer_list *timer, void (*function)(struct timer_list *),
		 unsigned int flags);
#define timer_setup_on_stack		    timer_setup
#define from_timer(variable, timer, member) container_of(timer, __typeof__(*(variable)), member)

static inline int timer_pending(const struct timer_list *timer)
{
	return timerqueue_node_queued(&timer->entry);
}

/* Starts a timer that is not pending, to fire at timer->expires. */
void add_timer(struct timer_list *timer);

/* All of these return 1 if the timer was pending. */
int mod_timer(struct timer_list *timer, unsigned long expires);
int NOT_LIBC(timer_delete, (struct timer_list * timer));
/* Also waits for a running function, so that function must not call it. */
int timer_delete_sync(struct timer_list *timer);
/* Also makes later attempts to start it do nothing. */
int timer_shutdown_sync(struct timer_list *timer);
#define del_timer      timer_delete
#define del_timer_sync timer_delete_sync

/* Rounds a time to a whole second, so that lazy timers fire together. */
unsigned long round_jiffies(unsigned long j);
#define round_jiffies_relative(delay) (round_jiffies(jiffies + (delay)) - jiffies)
API_END
