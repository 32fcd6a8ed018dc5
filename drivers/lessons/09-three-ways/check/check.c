// SPDX-License-Identifier: GPL-2.0-only
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/ktime.h>
#include <linux/platform_device.h>

#include "../../check.h"
#include "../sampler.h"

#define COUNT 64

typedef int reader_t(struct device *dev, u16 *samples, unsigned int count);

/* It runs whenever the driver does not, so the turns that it misses are the driver's CPU time. */
static long background_turns;

static int background(void *unused)
{
	while (!kthread_should_stop()) {
		WRITE_ONCE(background_turns, background_turns + 1);
		cpu_relax();
	}
	return 0;
}

static int only_sleep(struct device *dev, u16 *samples, unsigned int count)
{
	usleep_range(1000, 1000);
	return 0;
}

struct cost {
	s64 elapsed, turns;
};

static struct cost run(struct kunit *test, reader_t *read, u16 *samples)
{
	struct device *dev = bus_find_device_by_name(&platform_bus_type, NULL, "3000000.sampler");
	struct task_struct *task = kthread_run(background, NULL, "background");
	struct cost cost = { ktime_get(), READ_ONCE(background_turns) };
	int err;

	sched_set_fifo(current);
	err = read(dev, samples, COUNT);
	cost = (struct cost){ ktime_get() - cost.elapsed,
			      READ_ONCE(background_turns) - cost.turns };
	kthread_stop(task);
	put_device(dev);
	require(test, err != -ETIMEDOUT,
		"The read timed out: nothing told it that it had finished.");
	require(test, !err, "The read failed with %pe.", ERR_PTR(err));
	return cost;
}

/* Gives the microseconds of CPU time. The device counts its samples from 1. */
static s64 measure(struct kunit *test, const char *way, reader_t *read, int first)
{
	u16 *samples = kunit_kcalloc(test, COUNT, sizeof(u16), GFP_KERNEL);
	static struct cost idle;
	struct cost cost;
	s64 used;
	int i;

	if (!idle.turns)
		idle = run(test, only_sleep, NULL);
	cost = run(test, read, samples);
	for (i = 0; i < COUNT; i++)
		require(test, samples[i] == first + i, "Sample %d should be %d, but is %d.", i,
			first + i, samples[i]);
	used = max_t(s64, cost.elapsed - cost.turns * idle.elapsed / idle.turns, 0) / NSEC_PER_USEC;
	if (way)
		kunit_info(test, "%-10s %3lld us of CPU time in %lld us", way, used,
			   cost.elapsed / NSEC_PER_USEC);
	return used;
}

static void task_1_polling(struct kunit *test)
{
	measure(test, NULL, sampler_read_polling, 1);
}

static void task_2_interrupts(struct kunit *test)
{
	measure(test, NULL, sampler_read_irq, 1);
}

static void task_3_dma(struct kunit *test)
{
	measure(test, NULL, sampler_read_dma, 1);
}

static void the_cpu_time_of_each(struct kunit *test)
{
	s64 polling = measure(test, "polling", sampler_read_polling, 1);
	s64 interrupts = measure(test, "interrupts", sampler_read_irq, 1 + COUNT);
	s64 dma = measure(test, "DMA", sampler_read_dma, 1 + 2 * COUNT);

	require(test, interrupts < polling / 2, "With interrupts, the task should sleep.");
	require(test, dma < interrupts / 2, "With DMA, the CPU should not handle each sample.");
}

LESSON_CHECKS(KUNIT_CASE(task_1_polling), KUNIT_CASE(task_2_interrupts), KUNIT_CASE(task_3_dma),
	      KUNIT_CASE(the_cpu_time_of_each));
