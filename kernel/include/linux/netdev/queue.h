/*
 * Flow control, which linux/netdevice.h includes. A driver stops a queue when it could not take one
 * more packet, and wakes it when it can. Stopping and waking work in any context.
 */
#pragma once

#include "linux/netdevice.h"

API_BEGIN
static inline struct netdev_queue *netdev_get_tx_queue(const struct net_device *dev,
						       unsigned int index)
{
	return &dev->_tx[index];
}

void netif_tx_stop_queue(struct netdev_queue *queue);

static inline bool netif_tx_queue_stopped(const struct netdev_queue *queue)
{
	return test_bit(__QUEUE_STATE_DRV_XOFF, &queue->state);
}

/* Starting is for ndo_open(). Waking also sends what has been waiting. */
static inline void netif_tx_start_queue(struct netdev_queue *queue)
{
	clear_bit(__QUEUE_STATE_DRV_XOFF, &queue->state);
}

void netif_tx_wake_queue(struct netdev_queue *queue);

/* The same for a device's first queue. */
static inline void netif_stop_queue(struct net_device *dev) { netif_tx_stop_queue(dev->_tx); }

static inline bool netif_queue_stopped(const struct net_device *dev)
{
	return netif_tx_queue_stopped(dev->_tx);
}

static inline void netif_start_queue(struct net_device *dev) { netif_tx_start_queue(dev->_tx); }
static inline void netif_wake_queue(struct net_device *dev) { netif_tx_wake_queue(dev->_tx); }

/* The same by number. */
#define netif_stop_subqueue(dev, index)	     netif_tx_stop_queue(netdev_get_tx_queue(dev, index))
#define netif_start_subqueue(dev, index)     netif_tx_start_queue(netdev_get_tx_queue(dev, index))
#define netif_wake_subqueue(dev, index)	     netif_tx_wake_queue(netdev_get_tx_queue(dev, index))
#define __netif_subqueue_stopped(dev, index) netif_tx_queue_stopped(netdev_get_tx_queue(dev, index))
#define skb_get_tx_queue(dev, skb)	     netdev_get_tx_queue(dev, skb_get_queue_mapping(skb))
#define netif_subqueue_stopped(dev, skb)     netif_tx_queue_stopped(skb_get_tx_queue(dev, skb))
#define netif_xmit_stopped		     netif_tx_queue_stopped

/* How many of those that were allocated are used. Packets that wait in the others are dropped. */
int netif_set_real_num_tx_queues(struct net_device *dev, unsigned int count);
int netif_set_real_num_rx_queues(struct net_device *dev, unsigned int count);

void netif_tx_stop_all_queues(struct net_device *dev);
void netif_tx_start_all_queues(struct net_device *dev);
void netif_tx_wake_all_queues(struct net_device *dev);
/* Stops them all, and makes sure that ndo_start_xmit() is not running. */
void netif_tx_disable(struct net_device *dev);

/* These keep ndo_start_xmit() out, of one queue or of all. */
static inline void __netif_tx_lock(struct netdev_queue *queue, int cpu)
{
	spin_lock(&queue->_xmit_lock);
}

static inline void __netif_tx_unlock(struct netdev_queue *queue)
{
	spin_unlock(&queue->_xmit_lock);
}

#define __netif_tx_lock_bh(queue)   spin_lock_bh(&(queue)->_xmit_lock)
#define __netif_tx_unlock_bh(queue) spin_unlock_bh(&(queue)->_xmit_lock)

void netif_tx_lock(struct net_device *dev);
void netif_tx_unlock(struct net_device *dev);
void netif_tx_lock_bh(struct net_device *dev);
void netif_tx_unlock_bh(struct net_device *dev);

/* These put off the transmit timeout. */
static inline void txq_trans_cond_update(struct netdev_queue *queue)
{
	queue->trans_start = jiffies;
}

static inline void netif_trans_update(struct net_device *dev) { txq_trans_cond_update(dev->_tx); }

#define txq_trans_update txq_trans_cond_update
/* When any queue last sent. */
unsigned long dev_trans_start(struct net_device *dev);

/* Whether another packet follows at once. The stack hands them over one at a time. */
static inline bool netdev_xmit_more(void) { return false; }

/* Byte queue limits, without CONFIG_BQL. */
static inline void netdev_sent_queue(struct net_device *dev, unsigned int bytes) {}

static inline void netdev_completed_queue(struct net_device *dev, unsigned int packets,
					  unsigned int bytes)
{
}

static inline void netdev_reset_queue(struct net_device *dev) {}
static inline void netdev_tx_sent_queue(struct netdev_queue *queue, unsigned int bytes) {}
static inline void netdev_tx_completed_queue(struct netdev_queue *queue, unsigned int packets,
					     unsigned int bytes)
{
}
static inline void netdev_tx_reset_queue(struct netdev_queue *queue) {}
static inline void netdev_tx_reset_subqueue(const struct net_device *dev, u32 index) {}

/* Whether to ring the doorbell now. */
static inline bool __netdev_tx_sent_queue(struct netdev_queue *queue, unsigned int bytes, bool more)
{
	return !more || netif_tx_queue_stopped(queue);
}
#define __netdev_sent_queue(dev, ...) __netdev_tx_sent_queue((dev)->_tx, __VA_ARGS__)
API_END
