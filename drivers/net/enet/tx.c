// SPDX-License-Identifier: GPL-2.0-only
/* The transmit ring. Each frame takes one descriptor; the MAC has those from the tail to the head.
 */

#include <linux/dma-mapping.h>

#include "enet.h"

/* Waking the queue for every free slot would only stop it again at once. */
#define ENET_TX_WAKE_THRESHOLD (ENET_RING_SIZE / 4)

static unsigned int enet_tx_room(const struct enet_ring *ring)
{
	return ENET_RING_SIZE - (READ_ONCE(ring->head) - READ_ONCE(ring->tail));
}

/* The stack aligns the IP header, not the frame, so slide the frame down into its headroom. */
static int enet_tx_align(struct sk_buff *skb)
{
	unsigned int length = skb->len;
	unsigned int excess;

	if (IS_ALIGNED((unsigned long)skb->data, ENET_DMA_ALIGN))
		return 0;
	if (skb_cow_head(skb, 0))
		return -ENOMEM;

	/* skb->head is aligned, so there is always this much headroom. */
	excess = (unsigned long)skb->data % ENET_DMA_ALIGN;
	skb_push(skb, excess);
	memmove(skb->data, skb->data + excess, length);
	skb_trim(skb, length);
	return 0;
}

static void enet_tx_stop_if_full(struct enet *enet)
{
	if (enet_tx_room(&enet->tx))
		return;

	netif_stop_queue(enet->ndev);

	/*
	 * The poll function may have made room just before the queue stopped, and seen nothing to
	 * wake. With its barrier and this one, at least one side sees what the other did.
	 */
	smp_mb();
	if (enet_tx_room(&enet->tx) >= ENET_TX_WAKE_THRESHOLD)
		netif_start_queue(enet->ndev);
}

netdev_tx_t enet_start_xmit(struct sk_buff *skb, struct net_device *ndev)
{
	struct enet *enet = netdev_priv(ndev);
	struct enet_ring *ring = &enet->tx;
	unsigned int index = enet_index(ring->head);
	struct enet_desc *desc = &ring->descs[index];
	dma_addr_t dma;

	/* On another CPU, a late wake-up can restart a queue that has filled again. */
	if (unlikely(!enet_tx_room(ring))) {
		enet_tx_stop_if_full(enet);
		return NETDEV_TX_BUSY;
	}

	if (enet_tx_align(skb))
		goto drop;

	dma = dma_map_single(enet->dev, skb->data, skb->len, DMA_TO_DEVICE);
	if (dma_mapping_error(enet->dev, dma))
		goto drop;

	ring->slots[index].skb = skb;
	ring->slots[index].dma = dma;
	desc->length = cpu_to_le16(skb->len);
	desc->buffer = cpu_to_le32(dma);
	desc->extended = cpu_to_le32(ENET_TX_INTERRUPT);
	enet_hand_over(ring, index, ENET_DESC_LAST | ENET_TX_APPEND_FCS);

	/* From here on, the poll function may free the packet. */
	smp_store_release(&ring->head, ring->head + 1);
	enet_write(enet, ENET_TDAR, 0);

	enet_tx_stop_if_full(enet);
	return NETDEV_TX_OK;

drop:
	ndev->stats.tx_dropped++;
	dev_kfree_skb_any(skb);
	return NETDEV_TX_OK;
}

/* Takes the packet at the tail out of the ring. */
static struct sk_buff *enet_tx_retire(struct enet *enet)
{
	struct enet_ring *ring = &enet->tx;
	struct enet_slot slot = ring->slots[enet_index(ring->tail)];

	dma_unmap_single(enet->dev, slot.dma, slot.skb->len, DMA_TO_DEVICE);
	smp_store_release(&ring->tail, ring->tail + 1);
	return slot.skb;
}

void enet_tx_poll(struct enet *enet, int budget)
{
	struct net_device *ndev = enet->ndev;
	struct enet_ring *ring = &enet->tx;
	struct enet_desc *desc;

	while (ring->tail != smp_load_acquire(&ring->head) && (desc = enet_take_back(ring))) {
		if (le32_to_cpu(desc->extended) & ENET_TX_ERROR) {
			ndev->stats.tx_errors++;
		} else {
			ndev->stats.tx_packets++;
			ndev->stats.tx_bytes += le16_to_cpu(desc->length);
		}
		napi_consume_skb(enet_tx_retire(enet), budget);
	}

	/* Pairs with the barrier in enet_tx_stop_if_full(). */
	smp_mb();
	if (netif_queue_stopped(ndev) && enet_tx_room(ring) >= ENET_TX_WAKE_THRESHOLD)
		netif_wake_queue(ndev);
}

/* Drops what a stopped MAC had not sent. It will start again from the first descriptor. */
void enet_tx_rewind(struct enet *enet)
{
	struct enet_ring *ring = &enet->tx;

	while (ring->tail != ring->head) {
		ring->descs[enet_index(ring->tail)].status = 0;
		dev_kfree_skb_any(enet_tx_retire(enet));
	}
	ring->head = 0;
	ring->tail = 0;
}
