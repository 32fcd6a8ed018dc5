// SPDX-License-Identifier: GPL-2.0-only
#include <linux/etherdevice.h>
#include <linux/rtnetlink.h>

#include "bugs.h"

static struct napi_struct napi;

static void poll_once(int (*poll)(struct napi_struct *, int))
{
	struct net_device *ndev = alloc_etherdev(0);

	netif_napi_add(ndev, &napi, poll);
	napi_enable(&napi);
	napi_schedule(&napi);
	msleep(1);
	if (test_bit(NAPI_STATE_SCHED, &napi.state))
		napi_complete(&napi);
	napi_disable(&napi);
	free_netdev(ndev);
}

static int forget_to_complete(struct napi_struct *polled, int budget) /* never_completed: napi-misuse */
{
	if (fixed)
		napi_complete_done(polled, 0);
	return 0;
}

CASE(never_completed)
{
	poll_once(forget_to_complete);
}

static int always_complete(struct napi_struct *polled, int budget) /* completed_on_full_budget: napi-misuse */
{
	napi_complete_done(polled, budget - fixed);
	return budget - fixed;
}

CASE(completed_on_full_budget)
{
	poll_once(always_complete);
}

CASE(length_from_hardware)
{
	struct sk_buff *skb = alloc_skb(64, GFP_KERNEL);

	skb_put(skb, fixed ? 64 : 2047); /* length_from_hardware: skb-misuse */
	kfree_skb(skb);
}

CASE(header_without_headroom)
{
	struct sk_buff *skb = alloc_skb(64, GFP_KERNEL);

	skb_reserve(skb, 4 * fixed);
	skb_push(skb, 4); /* header_without_headroom: skb-misuse */
	kfree_skb(skb);
}

/* Sends one packet, waits for @complete to do what a completion would, and goes. */
static void transmit_once(const struct net_device_ops *ops, void (*complete)(struct net_device *))
{
	struct net_device *ndev = alloc_etherdev(0);
	struct sk_buff *skb = netdev_alloc_skb(ndev, ETH_ZLEN);

	ndev->netdev_ops = ops;
	eth_hw_addr_random(ndev);
	BUG_ON(register_netdev(ndev));
	rtnl_lock();
	dev_open(ndev, NULL);
	rtnl_unlock();
	skb_put(skb, ETH_ZLEN);
	dev_queue_xmit(skb);
	complete(ndev);
	msleep(4000);
	unregister_netdev(ndev);
	free_netdev(ndev);
}

static netdev_tx_t stop_after_sending(struct sk_buff *skb, struct net_device *ndev)
{
	netif_stop_queue(ndev); /* never_woken: tx-stall */
	dev_kfree_skb_any(skb);
	return NETDEV_TX_OK;
}

static void wake_if_fixed(struct net_device *ndev)
{
	if (fixed)
		netif_wake_queue(ndev);
}

CASE(never_woken)
{
	static const struct net_device_ops ops = { .ndo_start_xmit = stop_after_sending };

	transmit_once(&ops, wake_if_fixed);
}

static void reconfigure(struct net_device *ndev)
{
	netif_tx_disable(ndev); /* disabled_for_good: tx-stall */
	wake_if_fixed(ndev);
}

static netdev_tx_t consume(struct sk_buff *skb, struct net_device *ndev)
{
	dev_kfree_skb_any(skb);
	return NETDEV_TX_OK;
}

CASE(disabled_for_good)
{
	static const struct net_device_ops ops = { .ndo_start_xmit = consume };

	transmit_once(&ops, reconfigure);
}

static netdev_tx_t drop_without_freeing(struct sk_buff *skb, struct net_device *ndev) /* dropped_packet: leak */
{
	return fixed ? consume(skb, ndev) : NETDEV_TX_OK;
}

CASE(dropped_packet)
{
	static const struct net_device_ops ops = { .ndo_start_xmit = drop_without_freeing };

	transmit_once(&ops, wake_if_fixed);
}
