/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A driver for the Ethernet MAC of the i.MX6UL.
 *
 *   main.c  probe and remove, open and close, the interrupt and NAPI
 *   mac.c   the MAC's settings, and starting and stopping it as the link comes and goes
 *   mdio.c  the bus to the PHY
 *   rx.c    the receive ring
 *   tx.c    the transmit ring
 *
 * There is no lock around the rings. The poll function alone uses the receive ring. In the transmit
 * ring, enet_start_xmit() alone moves the head and the poll function alone moves the tail. Anything
 * else first stops both.
 */
#ifndef ENET_H
#define ENET_H

#include <linux/etherdevice.h>
#include <linux/if_vlan.h>
#include <linux/io.h>
#include <linux/netdevice.h>

#include "hardware.h"

#define ENET_RING_SIZE	    128 /* A power of two. */
#define ENET_MAX_FRAME	    (VLAN_ETH_FRAME_LEN + ETH_FCS_LEN)
#define ENET_RX_BUFFER_SIZE 1536
#define ENET_FRAME_EVENTS   (ENET_EVENT_RXF | ENET_EVENT_TXF)

/* What the driver must remember about the buffer behind a descriptor. */
struct enet_slot {
	struct sk_buff *skb;
	dma_addr_t dma;
};

/* head and tail only ever grow; enet_index() turns them into places in the ring. */
struct enet_ring {
	struct enet_desc *descs;
	dma_addr_t descs_dma;
	struct enet_slot slots[ENET_RING_SIZE];
	unsigned int head; /* The next to give to the MAC. Only transmitting uses it. */
	unsigned int tail; /* The next to take back. */
};

struct enet {
	struct device *dev;
	struct net_device *ndev;
	void __iomem *regs;
	int irq;
	unsigned long ipg_rate;
	unsigned long ahb_rate;

	struct napi_struct napi;
	struct enet_ring rx;
	struct enet_ring tx;

	bool link_up;	     /* The MAC and NAPI are running. Guarded by the PHY's lock. */
	spinlock_t rcr_lock; /* Link changes and filter changes both edit RCR. */
	struct work_struct restart_work;
};

static inline u32 enet_read(struct enet *enet, unsigned int reg)
{
	return readl(enet->regs + reg);
}

static inline void enet_write(struct enet *enet, unsigned int reg, u32 value)
{
	writel(value, enet->regs + reg);
}

static inline unsigned int enet_index(unsigned int position)
{
	return position % ENET_RING_SIZE;
}

/* Gives a descriptor, whose other fields are filled in, to the MAC. */
static inline void enet_hand_over(struct enet_ring *ring, unsigned int index, u16 status)
{
	if (index == ENET_RING_SIZE - 1)
		status |= ENET_DESC_WRAP;

	/* A running MAC may fetch the descriptor the moment that it is owned. */
	dma_wmb();
	WRITE_ONCE(ring->descs[index].status, cpu_to_le16(status | ENET_DESC_OWNED));
}

/* If the MAC has done with the descriptor at the tail, returns it. */
static inline struct enet_desc *enet_take_back(struct enet_ring *ring)
{
	struct enet_desc *desc = &ring->descs[enet_index(ring->tail)];

	if (le16_to_cpu(READ_ONCE(desc->status)) & ENET_DESC_OWNED)
		return NULL;

	/* The other fields are only good once that bit has been seen clear. */
	dma_rmb();
	return desc;
}

void enet_mac_init(struct enet *enet);
void enet_mac_shut_down(void *enet);
void enet_set_rx_mode(struct net_device *ndev);
void enet_adjust_link(struct net_device *ndev);

int enet_mdio_init(struct enet *enet);

int enet_rx_alloc(struct enet *enet);
void enet_rx_free(struct enet *enet);
void enet_rx_rewind(struct enet *enet);
int enet_rx_poll(struct enet *enet, int budget);

netdev_tx_t enet_start_xmit(struct sk_buff *skb, struct net_device *ndev);
void enet_tx_poll(struct enet *enet, int budget);
void enet_tx_rewind(struct enet *enet);

#endif
