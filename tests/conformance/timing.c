// SPDX-License-Identifier: GPL-2.0-only
/* Prints what timers, work and waits return. timing.expected is what Linux printed. */

#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/workqueue.h>

#include "show.h"

static DECLARE_COMPLETION(done);
static int runs;

static void show_context(const char *who)
{
	SHOW_FORMAT("%s: hard %d soft %d task %d irqs off %d", who, !!in_hardirq(),
		    !!in_serving_softirq(), !!in_task(), !!irqs_disabled());
	runs++;
	complete(&done);
}

static void on_timer(struct timer_list *timer)
{
	SHOW(timer_pending(timer));
	show_context("timer");
}

static enum hrtimer_restart on_hrtimer(struct hrtimer *timer)
{
	SHOW(hrtimer_try_to_cancel(timer));
	show_context("hrtimer");
	return HRTIMER_NORESTART;
}

static void on_tasklet(struct tasklet_struct *tasklet)
{
	show_context("tasklet");
}

static void on_work(struct work_struct *work)
{
	SHOW(work_pending(work));
	show_context("work");
}

static int on_thread(void *data)
{
	return 7;
}

static void timers(void)
{
	static DEFINE_TIMER(timer, on_timer);
	static struct hrtimer hrtimer;

	SHOW(del_timer(&timer));
	SHOW(mod_timer(&timer, jiffies + 100 * HZ));
	SHOW(mod_timer(&timer, jiffies + HZ / 10));
	wait_for_completion(&done);
	SHOW(del_timer_sync(&timer));
	SHOW(timer_shutdown_sync(&timer));
	SHOW(mod_timer(&timer, jiffies) + timer_pending(&timer));

	hrtimer_init(&hrtimer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	hrtimer.function = on_hrtimer;
	hrtimer_start(&hrtimer, ms_to_ktime(10), HRTIMER_MODE_REL);
	wait_for_completion(&done);
	SHOW(hrtimer_cancel(&hrtimer));
	SHOW(hrtimer_forward(&hrtimer, hrtimer_get_expires(&hrtimer) + 3500000, 1000000));

	SHOW(msecs_to_jiffies(1) * 100 + usecs_to_jiffies(4001) * 10 + nsecs_to_jiffies(7999999));
	SHOW(ns_to_timespec64(-1).tv_nsec);
}

static void deferred(void)
{
	static DECLARE_TASKLET(tasklet, on_tasklet);
	static DECLARE_DELAYED_WORK(work, on_work);

	runs = 0;
	tasklet_disable(&tasklet);
	tasklet_schedule(&tasklet);
	tasklet_schedule(&tasklet);
	SHOW(runs);
	tasklet_enable(&tasklet);
	wait_for_completion(&done);
	tasklet_kill(&tasklet);
	SHOW(runs);

	SHOW(flush_delayed_work(&work));
	SHOW(schedule_delayed_work(&work, 100 * HZ));
	SHOW(schedule_delayed_work(&work, 0));
	SHOW(flush_work(&work.work));
	SHOW(cancel_delayed_work(&work));
	SHOW(mod_delayed_work(system_wq, &work, 100 * HZ));
	flush_delayed_work(&work);
	SHOW(cancel_delayed_work_sync(&work));
}

static void waits(void)
{
	DECLARE_WAIT_QUEUE_HEAD(queue);

	SHOW(wait_for_completion_timeout(&done, 5));
	SHOW(wait_for_completion_timeout(&done, 1));
	complete_all(&done);
	SHOW(try_wait_for_completion(&done) + try_wait_for_completion(&done));
	SHOW(wait_event_timeout(queue, true, 0));
	SHOW(wait_event_interruptible_timeout(queue, false, 1));
	SHOW(kthread_stop(kthread_create(on_thread, NULL, "never")));
}

static int __init timing_init(void)
{
	timers();
	deferred();
	waits();
	return 0;
}
module_init(timing_init);

MODULE_DESCRIPTION("Conformance of timers and deferred work");
MODULE_LICENSE("GPL");
