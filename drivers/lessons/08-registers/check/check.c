// SPDX-License-Identifier: GPL-2.0-only
#include <linux/io.h>
#include <linux/platform_device.h>

#include "../../check.h"
#include "../registers.h"

#define STATUS_BROWN_OUT BIT(3)

static void __iomem *regs;

static void task_1_a_field_is_extracted(struct kunit *test)
{
	unsigned int major = sampler_major(regs);

	require(test, major == 2, "ID is %#x, so MAJOR is 2. sampler_major() gave %#x.",
		readl(regs + REG_ID), major);
}

static void task_2_other_fields_are_kept(struct kunit *test)
{
	u32 right = readl(regs + REG_CONTROL) | 2 << 4, control;

	sampler_set_gain(regs, 5);
	sampler_set_gain(regs, 2);
	control = readl(regs + REG_CONTROL);
	require(test, control == right, "After gains of 5 and 2, CONTROL should be %#x, not %#x.",
		right, control);
}

static void task_3_only_one_event_is_cleared(struct kunit *test)
{
	u32 status;

	sampler_clear_power_on(regs);
	status = readl(regs + REG_STATUS);
	require(test, !(status & STATUS_POWER_ON), "POWER_ON is still set: only a 1 clears it.");
	require(test, status & STATUS_BROWN_OUT,
		"BROWN_OUT was cleared too, so that event is lost.");
}

static void task_4_the_serial_number_is_read(struct kunit *test)
{
	u32 serial = sampler_serial(regs);

	require(test, serial == 0x12345678,
		"The label's bytes are 53 12 34 56 78, so the serial number is 0x12345678, not %#x.",
		serial);
	sampler_set_gain(regs, sampler_major(regs));
	sampler_clear_power_on(regs);
	require(test, sampler_serial(regs) == serial, "The serial number should not change.");
}

static int map_registers(struct platform_device *pdev)
{
	regs = devm_platform_ioremap_resource(pdev, 0);
	return PTR_ERR_OR_ZERO(regs);
}

static const struct of_device_id matches[] = { { .compatible = "drydock,sampler" }, {} };

static struct platform_driver driver = {
	.probe = map_registers,
	.driver = { .name = "check", .of_match_table = matches },
};
module_platform_driver(driver);

LESSON_CHECKS(KUNIT_CASE(task_1_a_field_is_extracted), KUNIT_CASE(task_2_other_fields_are_kept),
	      KUNIT_CASE(task_3_only_one_event_is_cleared),
	      KUNIT_CASE(task_4_the_serial_number_is_read));
