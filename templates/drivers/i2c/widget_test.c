// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/test.h>
#include <linux/i2c.h>

#include "widget.h"

KUNIT_DEFINE_ACTION_WRAPPER(widget_put_device, put_device, struct device *)

static int widget_find_device(struct kunit *test)
{
	test->priv = bus_find_device_by_name(&i2c_bus_type, NULL, "0-0048");
	return test->priv ? kunit_add_action_or_reset(test, widget_put_device, test->priv) :
			    -ENODEV;
}

static void reads_room_temperature(struct kunit *test)
{
	int millicelsius = 0;

	KUNIT_ASSERT_EQ(test, widget_measure(test->priv, &millicelsius), 0);
	KUNIT_EXPECT_EQ(test, millicelsius, 25000);
}

static struct kunit_case widget_cases[] = {
	KUNIT_CASE(reads_room_temperature),
	{},
};

static struct kunit_suite widget_suite = {
	.name = "widget",
	.init = widget_find_device,
	.test_cases = widget_cases,
};
kunit_test_suite(widget_suite);

MODULE_DESCRIPTION("Tests of widget");
MODULE_LICENSE("GPL");
