// SPDX-License-Identifier: GPL-2.0-only
#include <linux/io.h>
#include <linux/platform_device.h>

#include "../../check.h"
#include "../adder.h"

#define REG_LAST_SEEN 0x03001008

/* Gives what the CPU gets back for a buffer of one value. */
static u8 increment(struct kunit *test, u8 value)
{
	struct device *dev = bus_find_device_by_name(&platform_bus_type, NULL, "3001000.adder");
	u8 bytes[16];
	int err;

	memset(bytes, value, sizeof(bytes));
	err = adder_increment(dev, bytes, sizeof(bytes));
	put_device(dev);
	require(test, !err, "adder_increment() failed with %pe.", ERR_PTR(err));
	return bytes[0];
}

static void task_1_the_device_sees_what_the_cpu_wrote(struct kunit *test)
{
	void __iomem *last_seen = ioremap(REG_LAST_SEEN, 4);
	u32 seen;

	increment(test, 41);
	seen = readl(last_seen);
	iounmap(last_seen);
	require(test, seen == 41,
		"The CPU wrote 41, but the device read %u from DRAM: the 41 was only in the cache.",
		seen);
}

static void task_2_the_cpu_sees_what_the_device_wrote(struct kunit *test)
{
	u8 result = increment(test, 41);

	require(test, result == 42, "The device wrote 42, but the CPU read %u from its cache.",
		result);
}

/* The checks on barriers begin once the ring is running. */
static void task_3_descriptors_are_handed_over_in_order(struct kunit *test)
{
	u8 value;

	for (value = 0; value < 20; value++)
		require(test, increment(test, value) == value + 1, "Job %u went wrong.", value);
}

LESSON_CHECKS(KUNIT_CASE(task_1_the_device_sees_what_the_cpu_wrote),
	      KUNIT_CASE(task_2_the_cpu_sees_what_the_device_wrote),
	      KUNIT_CASE(task_3_descriptors_are_handed_over_in_order));
