/*
 * NAPI, which linux/netdevice.h includes. The interrupt handler masks the device and schedules a
 * poll. The poll function, in a soft interrupt, takes up to @budget packets and returns how many.
 * If that is fewer than @budget, it first calls napi_complete_done() and then unmasks the device.
 */
#pragma once

#include "linux/skbuff.h"

#define NAPI_POLL_WEIGHT 64

API_BEGIN
enum { NAPI_STATE_SCHED, NAPI_STATE_MISSED, NAPI_STATE_DISABLE, NAPI_STATE_NPSVC };

struct napi_struct {
	struct list_head poll_list;
	unsigned long state;
	int weight;
	int (*poll)(struct napi_struct *napi, int budget);
	struct net_device *dev;
	struct list_head dev_list;
	struct sk_buff *skb; /* The one that napi_get_frags() gave. */
};

/* It starts disabled. free_netdev() deletes those that are left. */
void netif_napi_add_weight(struct net_device *dev, struct napi_struct *napi,
			   int (*poll)(struct napi_struct *, int), int weight);
#define netif_napi_add(dev, napi, poll) netif_napi_add_weight(dev, napi, poll, NAPI_POLL_WEIGHT)
#define netif_napi_add_tx_weight	netif_napi_add_weight
#define netif_napi_add_tx		netif_napi_add
void netif_napi_del(struct napi_struct *napi);

/* These must alternate. Disabling sleeps until polling has ended. */
void napi_enable(struct napi_struct *napi);
void napi_disable(struct napi_struct *napi);

/* With one CPU, a poll cannot be running while a task is. */
static inline void napi_synchronize(const struct napi_struct *napi) { barrier(); }

/* True if the caller has won the right to call __napi_schedule(). */
bool napi_schedule_prep(struct napi_struct *napi);
void __napi_schedule(struct napi_struct *napi);
/* Both steps. */
bool napi_schedule(struct napi_struct *napi);
#define napi_schedule_irqoff   napi_schedule
#define __napi_schedule_irqoff __napi_schedule

/* False if it was scheduled again meanwhile, and then the device may stay masked. */
bool napi_complete_done(struct napi_struct *napi, int work_done);
static inline bool napi_complete(struct napi_struct *napi) { return napi_complete_done(napi, 0); }

typedef enum gro_result {
	GRO_MERGED,
	GRO_MERGED_FREE,
	GRO_HELD,
	GRO_NORMAL,
	GRO_CONSUMED
} gro_result_t;

/* Takes a received packet. Packets are not merged, as on Linux with `ethtool -K gro off`. */
gro_result_t napi_gro_receive(struct napi_struct *napi, struct sk_buff *skb);

/*
 * For a frame that is all in pages: the first gives an empty packet, or the one that it last gave,
 * to add the pages to. The second receives that packet, and the third drops it.
 */
struct sk_buff *napi_get_frags(struct napi_struct *napi);
gro_result_t napi_gro_frags(struct napi_struct *napi);
void napi_free_frags(struct napi_struct *napi);
API_END
