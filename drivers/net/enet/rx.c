// SPDX-License-Identifier: GPL-2.0-only
/* The receive ring. While the device is open, every descriptor has a mapped buffer. */

#include <linux/dma-mapping.h>

#include "enet.h"

#define ENET_RX_LENGTH_ERRORS (ENET_RX_TOO_LONG | ENET_RX_TRUNCATED)
#define ENET_RX_ERRORS \
	(ENET_RX_LENGTH_ERRORS | ENET_RX_MISALIGNED | ENET_RX_BAD_FCS | ENET_RX_OVERRUN)

/* Puts a new buffer in the slot. On failure, the slot is left as it was. */
static int enet_rx_fill(struct enet *enet, struct enet_slot *slot, gfp_t gfp)
{
	struct sk_buff *skb;
	dma_addr_t dma;

	/* Its data starts on a cache line, which is more than the MAC asks for. */
	skb = __netdev_alloc_skb(enet->ndev, ENET_RX_BUFFER_SIZE, gfp);
	if (!skb)
		return -ENOMEM;

	dma = dma_map_single(enet->dev, skb->data, ENET_RX_BUFFER_SIZE, DMA_FROM_DEVICE);
	if (dma_mapping_error(enet->dev, dma)) {
		dev_kfree_skb_any(skb);
		return -ENOMEM;
	}

	slot->skb = skb;
	slot->dma = dma;
	return 0;
}

static void enet_rx_arm(struct enet *enet, unsigned int index)
{
	struct enet_desc *desc = &enet->rx.descs[index];

	desc->buffer = cpu_to_le32(enet->rx.slots[index].dma);
	desc->extended = cpu_to_le32(ENET_RX_INTERRUPT);
	enet_hand_over(&enet->rx, index, 0);
}

int enet_rx_alloc(struct enet *enet)
{
	unsigned int i;
	int err;

	for (i = 0; i < ENET_RING_SIZE; i++) {
		err = enet_rx_fill(enet, &enet->rx.slots[i], GFP_KERNEL);
		if (err) {
			enet_rx_free(enet);
			return err;
		}
	}
	return 0;
}

/* The MAC must be stopped. */
void enet_rx_free(struct enet *enet)
{
	unsigned int i;

	for (i = 0; i < ENET_RING_SIZE && enet->rx.slots[i].skb; i++) {
		struct enet_slot *slot = &enet->rx.slots[i];

		dma_unmap_single(enet->dev, slot->dma, ENET_RX_BUFFER_SIZE, DMA_FROM_DEVICE);
		dev_kfree_skb(slot->skb);
		slot->skb = NULL;
	}
}

/* Gives every buffer to a stopped MAC, which will start again from the first. */
void enet_rx_rewind(struct enet *enet)
{
	unsigned int i;

	for (i = 0; i < ENET_RING_SIZE; i++)
		enet_rx_arm(enet, i);
	enet->rx.tail = 0;
}

static void enet_rx_count_error(struct net_device_stats *stats, u16 status)
{
	stats->rx_errors++;
	stats->rx_length_errors += !!(status & ENET_RX_LENGTH_ERRORS);
	stats->rx_frame_errors += !!(status & ENET_RX_MISALIGNED);
	stats->rx_crc_errors += !!(status & ENET_RX_BAD_FCS);
	stats->rx_fifo_errors += !!(status & ENET_RX_OVERRUN);
}

/* Passes a frame up and replaces its buffer, or drops it and leaves the buffer in the slot. */
static void enet_rx_frame(struct enet *enet, const struct enet_desc *desc, struct enet_slot *slot)
{
	struct net_device *ndev = enet->ndev;
	u16 status = le16_to_cpu(desc->status);
	struct enet_slot full = *slot;
	struct sk_buff *skb = full.skb;

	/* A good frame always fits in one buffer. */
	if (status & ENET_RX_ERRORS || !(status & ENET_DESC_LAST)) {
		enet_rx_count_error(&ndev->stats, status);
		return;
	}

	/* Replace first: short of memory, it is better to lose a frame than a buffer. */
	if (enet_rx_fill(enet, slot, GFP_ATOMIC)) {
		ndev->stats.rx_dropped++;
		return;
	}

	dma_unmap_single(enet->dev, full.dma, ENET_RX_BUFFER_SIZE, DMA_FROM_DEVICE);
	skb_reserve(skb, ENET_RX_SHIFT);
	skb_put(skb, le16_to_cpu(desc->length) - ENET_RX_SHIFT);

	ndev->stats.rx_packets++;
	ndev->stats.rx_bytes += skb->len;
	ndev->stats.multicast += !!(status & ENET_RX_MULTICAST);

	if (ndev->features & NETIF_F_RXCSUM && !(le32_to_cpu(desc->extended) & ENET_RX_UNCHECKED))
		skb->ip_summed = CHECKSUM_UNNECESSARY;
	skb->protocol = eth_type_trans(skb, ndev);
	napi_gro_receive(&enet->napi, skb);
}

int enet_rx_poll(struct enet *enet, int budget)
{
	struct enet_ring *ring = &enet->rx;
	struct enet_desc *desc;
	int done = 0;

	while (done < budget && (desc = enet_take_back(ring))) {
		unsigned int index = enet_index(ring->tail++);

		enet_rx_frame(enet, desc, &ring->slots[index]);
		enet_rx_arm(enet, index);
		done++;
	}

	/* If the ring was full, the MAC has stopped looking at it. */
	if (done)
		enet_write(enet, ENET_RDAR, 0);
	return done;
}
