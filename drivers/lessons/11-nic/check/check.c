// SPDX-License-Identifier: GPL-2.0-only
#include <linux/etherdevice.h>
#include <linux/io.h>
#include <linux/rtnetlink.h>

#include "../../check.h"

/* The NIC's self-test makes up frames to receive, and keeps the sum of the last that it sent. */
#define REG_TEST_FRAMES 0x03002020
#define REG_SENT_SUM	0x03002024
#define TEST_TYPE	0x88b5
#define TEST_PAYLOAD	47
#define FLOOD		200

extern bool use_napi;

static int received, polled;
static int (*drivers_poll)(struct napi_struct *napi, int budget);

static int count_packet(struct sk_buff *skb, struct net_device *dev, struct packet_type *type,
			struct net_device *orig_dev)
{
	received += skb->len == TEST_PAYLOAD && skb->data[TEST_PAYLOAD - 1] == received;
	consume_skb(skb);
	return NET_RX_SUCCESS;
}

static struct packet_type test_packets = { .type = cpu_to_be16(TEST_TYPE), .func = count_packet };

static int counting_poll(struct napi_struct *napi, int budget)
{
	int done = drivers_poll(napi, budget);

	polled += done;
	return done;
}

static struct net_device *open_port(bool napi)
{
	struct net_device *dev = __dev_get_by_name(&init_net, "eth0");

	use_napi = napi;
	rtnl_lock();
	dev_open(dev, NULL);
	rtnl_unlock();
	return dev;
}

static void receive(struct kunit *test, int count)
{
	void __iomem *test_frames = ioremap(REG_TEST_FRAMES, 4);

	received = 0;
	dev_add_pack(&test_packets);
	writel(count, test_frames);
	msleep(10);
	dev_remove_pack(&test_packets);
	iounmap(test_frames);
	require(test, received == count,
		"The NIC received %d frames, but %d came up to their protocol whole and in order.",
		count, received);
}

static void task_1_dev_queue_xmit_reaches_the_wire(struct kunit *test)
{
	struct sk_buff *skb = netdev_alloc_skb(open_port(false), 61);
	void __iomem *sent_sum = ioremap(REG_SENT_SUM, 4);
	u32 sum;

	memset(skb_put(skb, 61), 1, 61);
	dev_queue_xmit(skb);
	sum = readl(sent_sum);
	iounmap(sent_sum);
	require(test, sum == 61, "The driver was given 61 bytes to send, and the NIC sent %u.",
		sum);
}

static void task_2_netif_rx_reaches_a_protocol(struct kunit *test)
{
	open_port(false);
	receive(test, 3);
}

static void task_3_napi_takes_a_flood(struct kunit *test)
{
	struct napi_struct *napi =
		list_first_entry(&open_port(true)->napi_list, struct napi_struct, dev_list);

	drivers_poll = napi->poll;
	napi->poll = counting_poll;
	receive(test, FLOOD);
	napi->poll = drivers_poll;
	require(test, polled == FLOOD, "nic_poll() should account for all %d frames, not %d.",
		FLOOD, polled);
	/* This one comes only if the interrupt is on again. */
	receive(test, 1);
}

LESSON_CHECKS(KUNIT_CASE(task_1_dev_queue_xmit_reaches_the_wire),
	      KUNIT_CASE(task_2_netif_rx_reaches_a_protocol),
	      KUNIT_CASE(task_3_napi_takes_a_flood));
