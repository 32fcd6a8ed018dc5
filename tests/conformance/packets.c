// SPDX-License-Identifier: GPL-2.0-only
/* Prints what sk_buffs and a virtual device do. packets.expected is what Linux printed. */

#include <linux/delay.h>
#include <linux/etherdevice.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/rtnetlink.h>

#include "show.h"

#define ETH_P_EXPERIMENT 0x88b5

static void buffers(void)
{
	struct sk_buff *skb = alloc_skb(200, GFP_KERNEL), *clone;
	struct page *page = alloc_page(GFP_KERNEL);
	char text[12] = "";

	skb_reserve(skb, 20);
	skb_put_data(skb, "head", 4);
	memcpy(page_address(page), "fragment", 8);
	skb_add_rx_frag(skb, 0, page, 0, 8, PAGE_SIZE);
	skb_set_network_header(skb, 2);
	SHOW(skb->len * 100 + skb_headlen(skb));
	SHOW(skb_tailroom(skb));
	SHOW(skb_copy_bits(skb, 2, text, 11));
	SHOW(skb_copy_bits(skb, 2, text, 6));
	SHOW_TEXT(text);
	SHOW(csum_fold(skb_checksum(skb, 1, 10, 0)));

	clone = skb_clone(skb, GFP_KERNEL);
	SHOW(skb_cloned(skb) * 10 + skb_shared(skb));
	SHOW(pskb_may_pull(clone, 13));
	SHOW(pskb_may_pull(clone, 7));
	SHOW(skb_cloned(skb));
	SHOW(clone->data_len * 100 + skb->data_len);
	SHOW(skb_cow_head(clone, 300));
	SHOW(skb_network_offset(clone));
	SHOW(pskb_trim(clone, 5) + clone->data_len + skb_shinfo(clone)->nr_frags);
	SHOW(skb_pull(clone, 6) == NULL);
	SHOW(skb_padto(clone, 60) + clone->len);
	SHOW(skb_put_padto(clone, 60) + clone->len);
	SHOW(skb_linearize(skb) + skb_headlen(skb));
	kfree_skb(clone);
	kfree_skb(skb);
}

/* What the device is given comes back in. */
static netdev_tx_t mirror_xmit(struct sk_buff *skb, struct net_device *dev)
{
	if (skb->protocol != htons(ETH_P_EXPERIMENT)) {
		dev_kfree_skb(skb);
		return NETDEV_TX_OK;
	}
	SHOW_FORMAT("xmit %u bytes, soft interrupts off %d", skb->len, !!in_softirq());
	skb->protocol = eth_type_trans(skb, dev);
	SHOW(netif_rx(skb));
	return NETDEV_TX_OK;
}

static int mirror_open(struct net_device *dev)
{
	SHOW_FORMAT("open: running %d up %d", netif_running(dev), dev->flags & IFF_UP);
	return 0;
}

static int mirror_stop(struct net_device *dev)
{
	SHOW_FORMAT("stop: running %d up %d", netif_running(dev), dev->flags & IFF_UP);
	return 0;
}

static const struct net_device_ops mirror_ops = {
	.ndo_open = mirror_open,
	.ndo_stop = mirror_stop,
	.ndo_start_xmit = mirror_xmit,
	.ndo_validate_addr = eth_validate_addr,
};

static int on_packet(struct sk_buff *skb, struct net_device *dev, struct packet_type *type,
		     struct net_device *first)
{
	SHOW_FORMAT("received %u bytes of type %u on %s, in a soft interrupt %d", skb->len,
		    skb->pkt_type, dev->name, !!in_serving_softirq());
	consume_skb(skb);
	return NET_RX_SUCCESS;
}

static int send(struct net_device *dev, const u8 *to)
{
	struct sk_buff *skb = netdev_alloc_skb(dev, 64);
	int result;

	skb_put_zero(skb, 50);
	skb_reset_network_header(skb);
	skb->protocol = htons(ETH_P_EXPERIMENT);
	eth_header(skb, dev, ETH_P_EXPERIMENT, to, NULL, skb->len);
	result = dev_queue_xmit(skb);
	msleep(20);
	return result;
}

static void device(void)
{
	static struct packet_type type = { .type = cpu_to_be16(ETH_P_EXPERIMENT),
					   .func = on_packet };
	struct net_device *dev = alloc_netdev(0, "mirror%d", NET_NAME_ENUM, ether_setup);

	dev->netdev_ops = &mirror_ops;
	SHOW(register_netdev(dev));
	dev_add_pack(&type);
	SHOW(send(dev, dev->broadcast));

	rtnl_lock();
	SHOW(dev_open(dev, NULL));
	eth_hw_addr_random(dev);
	SHOW(dev_open(dev, NULL));
	SHOW(dev_set_mtu(dev, 1501));
	SHOW(dev_set_mtu(dev, 68));
	rtnl_unlock();

	SHOW(send(dev, dev->dev_addr));
	SHOW(send(dev, dev->broadcast));
	netif_stop_queue(dev);
	SHOW(send(dev, "\2\0\0\0\0\7"));
	netif_wake_queue(dev);
	msleep(20);

	dev_remove_pack(&type);
	unregister_netdev(dev);
	free_netdev(dev);
}

static int __init packets_init(void)
{
	buffers();
	device();
	return 0;
}
module_init(packets_init);

MODULE_DESCRIPTION("Conformance of sk_buffs and network devices");
MODULE_LICENSE("GPL");
