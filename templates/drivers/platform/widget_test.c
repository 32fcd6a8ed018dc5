// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/test.h>
#include <linux/platform_device.h>

#include "widget.h"

KUNIT_DEFINE_ACTION_WRAPPER(widget_put_device, put_device, struct device *)

static int widget_find_device(struct kunit *test)
{
	test->priv = bus_find_device_by_name(&platform_bus_type, NULL, "3000000.widget");
	return test->priv ? kunit_add_action_or_reset(test, widget_put_device, test->priv) :
			    -ENODEV;
}

static void adds_up_a_buffer(struct kunit *test)
{
	u8 *bytes = kunit_kmalloc(test, 1000, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, bytes);
	memset(bytes, 3, 1000);
	KUNIT_EXPECT_EQ(test, widget_sum(test->priv, bytes, 1000), 3000);
}

static void refuses_an_empty_one(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, widget_sum(test->priv, NULL, 0), -EINVAL);
}

static struct kunit_case widget_cases[] = {
	KUNIT_CASE(adds_up_a_buffer),
	KUNIT_CASE(refuses_an_empty_one),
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
