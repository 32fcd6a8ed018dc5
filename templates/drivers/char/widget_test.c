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

static void makes_a_capital(struct kunit *test)
{
	KUNIT_ASSERT_EQ(test, widget_put_byte(test->priv, 'q', true), 0);
	KUNIT_EXPECT_EQ(test, widget_get_byte(test->priv, true), 'Q');
}

static void has_nothing_at_first(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, widget_get_byte(test->priv, false), -EAGAIN);
}

static struct kunit_case widget_cases[] = {
	KUNIT_CASE(makes_a_capital),
	KUNIT_CASE(has_nothing_at_first),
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
