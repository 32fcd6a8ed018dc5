// SPDX-License-Identifier: GPL-2.0-only
#include <kunit/test.h>
#include <linux/netdevice.h>
#include <linux/rtnetlink.h>

static int widget_find_device(struct kunit *test)
{
	rtnl_lock();
	test->priv = __dev_get_by_name(&init_net, "eth0");
	rtnl_unlock();
	return test->priv ? 0 : -ENODEV;
}

static void opens_again_after_closing(struct kunit *test)
{
	int round;

	rtnl_lock();
	for (round = 0; round < 2; round++) {
		KUNIT_EXPECT_EQ(test, dev_open(test->priv, NULL), 0);
		KUNIT_EXPECT_FALSE(test, netif_queue_stopped(test->priv));
		dev_close(test->priv);
		KUNIT_EXPECT_FALSE(test, netif_carrier_ok(test->priv));
	}
	rtnl_unlock();
}

static struct kunit_case widget_cases[] = {
	KUNIT_CASE(opens_again_after_closing),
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
