/*
 * Stopping and waking a queue by the number of free descriptors, with no race between the two.
 * @free is an expression, which is evaluated again after the queue has been stopped.
 */
#pragma once

#include "linux/netdevice.h"

/* These give 0 if it is now stopped, 1 if there was room, and -1 if room came meanwhile. */
#define netif_txq_try_stop(queue, free, start_at) \
	(netif_tx_stop_queue(queue), (free) >= (start_at) ? (netif_tx_start_queue(queue), -1) : 0)
#define netif_txq_maybe_stop(queue, free, stop_below, start_at) \
	((free) < (stop_below) ? netif_txq_try_stop(queue, free, start_at) : 1)

/* These give 0 if it has been woken, 1 if it was not to be, and -1 if there is no room yet. */
#define __netif_txq_completed_wake(queue, packets, bytes, free, start_at, is_going_down) \
	({                                                                               \
		netdev_tx_completed_queue(queue, packets, bytes);                        \
		!(packets) || (free) < (start_at) ? -1 :                                 \
		netif_tx_queue_stopped(queue) && !(is_going_down) ?                      \
						    (netif_tx_wake_queue(queue), 0) :    \
						    1;                                   \
	})
#define netif_txq_completed_wake(...) __netif_txq_completed_wake(__VA_ARGS__, false)

#define netif_subqueue_try_stop(dev, index, ...) \
	netif_txq_try_stop(netdev_get_tx_queue(dev, index), __VA_ARGS__)
#define netif_subqueue_maybe_stop(dev, index, ...) \
	netif_txq_maybe_stop(netdev_get_tx_queue(dev, index), __VA_ARGS__)
#define netif_subqueue_completed_wake(dev, index, ...) \
	netif_txq_completed_wake(netdev_get_tx_queue(dev, index), __VA_ARGS__)
