/*
 * The socket buffer, which holds one packet:
 *
 *     head          data                tail         end
 *      | headroom    | the packet's start | tailroom   | struct skb_shared_info -> page fragments
 *
 * Each layer pushes its header into the headroom on the way out and pulls it on the way in. A clone
 * is a second sk_buff for the same bytes, which neither may then change. Any context may use these.
 */
#pragma once

#include "linux/dma-mapping.h"
#include "linux/ktime.h"
#include "linux/netdev_features.h"
#include "linux/slab.h"
#include "linux/spinlock.h"
#include "net/checksum.h"
#include "net/dropreason.h"

#define NET_IP_ALIGN		2 /* Headroom that leaves the IP header aligned. */
#define NET_SKB_PAD		L1_CACHE_BYTES
#define MAX_SKB_FRAGS		17
#define SKB_DATA_ALIGN(size)	ALIGN(size, SMP_CACHE_BYTES)
#define SKB_WITH_OVERHEAD(size) ((size) - SKB_DATA_ALIGN(sizeof(struct skb_shared_info)))

/* skb->ip_summed */
#define CHECKSUM_NONE	     0 /* Received: unchecked. Sending: already filled in. */
#define CHECKSUM_UNNECESSARY 1 /* Received: the hardware found it right. */
#define CHECKSUM_COMPLETE    2 /* Received: skb->csum is the sum of the packet. */
#define CHECKSUM_PARTIAL                                                        \
	3 /* Sending: sum from csum_start, and store it csum_offset further on. \
	   */

/* skb->pkt_type */
#define PACKET_HOST	 0
#define PACKET_BROADCAST 1
#define PACKET_MULTICAST 2
#define PACKET_OTHERHOST 3
#define PACKET_OUTGOING	 4

API_BEGIN
struct net_device;
struct napi_struct;

enum { SKBTX_HW_TSTAMP = 1, SKBTX_SW_TSTAMP = 2, SKBTX_IN_PROGRESS = 4 };
enum { SKB_GSO_TCPV4 = 1, SKB_GSO_TCPV6 = 16 };

typedef struct skb_frag {
	struct page *page;
	unsigned int len;
	unsigned int offset;
} skb_frag_t;

struct skb_shared_hwtstamps {
	ktime_t hwtstamp;
};

struct skb_shared_info {
	u8 nr_frags;
	u8 tx_flags;
	u16 gso_size; /* The payload of each segment, or 0 for an ordinary packet. */
	u16 gso_segs;
	unsigned int gso_type;
	atomic_t dataref; /* How many sk_buffs share these bytes. */
	struct skb_shared_hwtstamps hwtstamps;
	skb_frag_t frags[MAX_SKB_FRAGS];
};

struct sk_buff {
	struct sk_buff *next, *prev;
	unsigned char *head, *data, *tail, *end;
	struct net_device *dev;
	void (*destructor)(struct sk_buff *skb);
	refcount_t users;
	unsigned int truesize;
	unsigned int len;      /* All of the packet. */
	unsigned int data_len; /* The part that is in fragments. */
	u8 cloned : 1;
	u8 head_frag : 1;  /* head is part of a page, not from kmalloc(). */
	u8 pp_recycle : 1; /* Its pages go back to their page pool. */
	u32 trace_id;	   /* Which frame from the wire this is, for the account of its fate. */

	/* A clone or copy inherits everything from here on. */
	ktime_t tstamp;
	char cb[48] __aligned(8); /* For whichever layer has the packet. */
	u8 pkt_type : 3;
	u8 ip_summed : 2;
	__be16 protocol;
	union {
		__wsum csum;
		struct {
			u16 csum_start;
			u16 csum_offset;
		};
	};
	u32 priority;
	u32 mark;
	__be16 vlan_proto; /* Nonzero when a tag has been taken out of the frame. */
	u16 vlan_tci;
	u16 queue_mapping;
	u16 mac_header, network_header, transport_header; /* Offsets from head. */
	/* Told when the driver has a timestamp for a packet whose tx_flags asked for one. */
	void (*timestamped)(struct sk_buff *skb, const struct skb_shared_hwtstamps *stamps);
};

/* An empty buffer with @size bytes of tailroom. All allocators give NULL on failure. */
struct sk_buff *alloc_skb(unsigned int size, gfp_t gfp);

/* For receiving: these leave NET_SKB_PAD of headroom, and the last three NET_IP_ALIGN more. */
struct sk_buff *__netdev_alloc_skb(struct net_device *dev, unsigned int size, gfp_t gfp);
#define netdev_alloc_skb(dev, size) __netdev_alloc_skb(dev, size, GFP_ATOMIC)
#define dev_alloc_skb(size)	    netdev_alloc_skb(NULL, size)
struct sk_buff *__netdev_alloc_skb_ip_align(struct net_device *dev, unsigned int size, gfp_t gfp);
#define netdev_alloc_skb_ip_align(dev, size) __netdev_alloc_skb_ip_align(dev, size, GFP_ATOMIC)
struct sk_buff *napi_alloc_skb(struct napi_struct *napi, unsigned int size);

/* Part of a page, with a reference to that, for build_skb(). At most 32 KiB. */
void *netdev_alloc_frag_align(unsigned int size, unsigned int alignment);
#define netdev_alloc_frag(size) netdev_alloc_frag_align(size, 1)
#define napi_alloc_frag		netdev_alloc_frag
#define napi_alloc_frag_align	netdev_alloc_frag_align
static inline void skb_free_frag(void *fragment) { put_page(virt_to_head_page(fragment)); }

/* Wraps memory that is part of a page, and takes its reference. @size includes the shared info. */
struct sk_buff *build_skb(void *data, unsigned int size);
#define napi_build_skb build_skb

/* These drop a reference, and take NULL. "Consume" says that all went well. */
void kfree_skb_reason(struct sk_buff *skb, enum skb_drop_reason reason);

static inline void kfree_skb(struct sk_buff *skb)
{
	kfree_skb_reason(skb, SKB_DROP_REASON_NOT_SPECIFIED);
}

static inline void consume_skb(struct sk_buff *skb) { kfree_skb_reason(skb, SKB_CONSUMED); }
static inline void napi_consume_skb(struct sk_buff *skb, int budget) { consume_skb(skb); }
#define dev_kfree_skb	    consume_skb
#define dev_kfree_skb_any   kfree_skb
#define dev_kfree_skb_irq   kfree_skb
#define dev_consume_skb_any consume_skb
#define dev_consume_skb_irq consume_skb

static inline struct sk_buff *skb_get(struct sk_buff *skb)
{
	refcount_inc(&skb->users);
	return skb;
}

struct sk_buff *skb_clone(struct sk_buff *skb, gfp_t gfp);
/* A private copy, all in one piece. */
struct sk_buff *skb_copy(const struct sk_buff *skb, gfp_t gfp);
struct sk_buff *skb_copy_expand(const struct sk_buff *skb, int headroom, int tailroom, gfp_t gfp);
struct sk_buff *skb_realloc_headroom(struct sk_buff *skb, unsigned int headroom);
/* Trades a shared sk_buff for a clone of one's own. On failure the reference is dropped. */
struct sk_buff *skb_share_check(struct sk_buff *skb, gfp_t gfp);

static inline struct skb_shared_info *skb_shinfo(const struct sk_buff *skb)
{
	return (struct skb_shared_info *)skb->end;
}

static inline bool skb_shared(const struct sk_buff *skb) { return refcount_read(&skb->users) > 1; }

static inline bool skb_cloned(const struct sk_buff *skb)
{
	return skb->cloned && atomic_read(&skb_shinfo(skb)->dataref) > 1;
}

static inline bool skb_is_nonlinear(const struct sk_buff *skb) { return skb->data_len; }
static inline bool skb_is_gso(const struct sk_buff *skb) { return skb_shinfo(skb)->gso_size; }

static inline unsigned int skb_headlen(const struct sk_buff *skb)
{
	return skb->len - skb->data_len;
}

static inline unsigned int skb_headroom(const struct sk_buff *skb) { return skb->data - skb->head; }

static inline int skb_tailroom(const struct sk_buff *skb)
{
	return skb_is_nonlinear(skb) ? 0 : (int)(skb->end - skb->tail);
}

static inline unsigned char *skb_tail_pointer(const struct sk_buff *skb) { return skb->tail; }
static inline unsigned char *skb_end_pointer(const struct sk_buff *skb) { return skb->end; }
static inline void skb_mark_for_recycle(struct sk_buff *skb) { skb->pp_recycle = true; }

/* Turns tailroom into headroom. Only for an empty buffer. */
static inline void skb_reserve(struct sk_buff *skb, int len)
{
	skb->data += len;
	skb->tail += len;
}

/* These add to the end or the start, and return the new part. There must be room. */
void *skb_put(struct sk_buff *skb, unsigned int len);
void *skb_push(struct sk_buff *skb, unsigned int len);

static inline void *skb_put_data(struct sk_buff *skb, const void *data, unsigned int len)
{
	return memcpy(skb_put(skb, len), data, len);
}

static inline void *skb_put_zero(struct sk_buff *skb, unsigned int len)
{
	return memset(skb_put(skb, len), 0, len);
}

static inline void skb_put_u8(struct sk_buff *skb, u8 byte) { *(u8 *)skb_put(skb, 1) = byte; }

#define __skb_put_data skb_put_data
#define __skb_put_zero skb_put_zero
#define __skb_put      skb_put
#define __skb_push     skb_push

/* Takes from the start and returns the new start, or NULL if the packet is too short. */
void *skb_pull(struct sk_buff *skb, unsigned int len);
#define __skb_pull	skb_pull
#define skb_pull_inline skb_pull

/* These cut the packet down to @len. Only the second copes with fragments; it may give -ENOMEM. */
void skb_trim(struct sk_buff *skb, unsigned int len);
int pskb_trim(struct sk_buff *skb, unsigned int len);

/* The following may move the bytes, so pointers into the packet go stale. 0 or -ENOMEM. */
int pskb_expand_head(struct sk_buff *skb, int more_head, int more_tail, gfp_t gfp);
/* Makes the start of the packet writable, with this much headroom. */
int skb_cow_head(struct sk_buff *skb, unsigned int headroom);
int skb_linearize(struct sk_buff *skb);
#define __skb_linearize skb_linearize
#define skb_cow		skb_cow_head
/* Moves @more bytes out of the fragments, and gives the new tail or NULL. */
void *__pskb_pull_tail(struct sk_buff *skb, int more);
/* Makes the first @len bytes contiguous. False if it cannot. */
bool __pskb_pull_to(struct sk_buff *skb, unsigned int len);

static inline bool pskb_may_pull(struct sk_buff *skb, unsigned int len)
{
	return len <= skb_headlen(skb) || __pskb_pull_to(skb, len);
}

/* These zero the bytes up to @len; only the second adds them to the packet. They free it on
 * failure. */
int skb_padto(struct sk_buff *skb, unsigned int len);
int skb_put_padto(struct sk_buff *skb, unsigned int len);

/* These reach into the fragments too. Copies give -EFAULT outside the packet. */
int skb_copy_bits(const struct sk_buff *skb, int offset, void *to, int len);
int skb_store_bits(struct sk_buff *skb, int offset, const void *from, int len);
__wsum skb_checksum(const struct sk_buff *skb, int offset, int len, __wsum sum);

/* These do not. */
#define skb_copy_from_linear_data_offset(skb, offset, to, len) \
	((void)memcpy(to, (skb)->data + (offset), len))
#define skb_copy_to_linear_data_offset(skb, offset, from, len) \
	((void)memcpy((skb)->data + (offset), from, len))
#define skb_copy_from_linear_data(skb, to, len) skb_copy_from_linear_data_offset(skb, 0, to, len)
#define skb_copy_to_linear_data(skb, from, len) skb_copy_to_linear_data_offset(skb, 0, from, len)

/* Copies all of it, and finishes the copy's checksum if it is CHECKSUM_PARTIAL. */
void skb_copy_and_csum_dev(const struct sk_buff *skb, u8 *to);
/* Finishes a CHECKSUM_PARTIAL packet in software. */
int skb_checksum_help(struct sk_buff *skb);

static inline int skb_checksum_start_offset(const struct sk_buff *skb)
{
	return skb->csum_start - (int)skb_headroom(skb);
}

static inline void skb_checksum_none_assert(const struct sk_buff *skb)
{
	WARN_ON(skb->ip_summed != CHECKSUM_NONE);
}

/* Appends part of a page as fragment @index, and takes the caller's reference to the page. */
void skb_add_rx_frag(struct sk_buff *skb, int index, struct page *page, int offset, int size,
		     unsigned int truesize);
/* The same, but the lengths are left to the caller. */
void skb_fill_page_desc(struct sk_buff *skb, int index, struct page *page, int offset, int size);
static inline void skb_frag_size_set(skb_frag_t *frag, unsigned int size) { frag->len = size; }
static inline struct page *skb_frag_page(const skb_frag_t *frag) { return frag->page; }
static inline unsigned int skb_frag_off(const skb_frag_t *frag) { return frag->offset; }
static inline unsigned int skb_frag_size(const skb_frag_t *frag) { return frag->len; }

static inline void *skb_frag_address(const skb_frag_t *frag)
{
	return (char *)page_address(frag->page) + frag->offset;
}

#define skb_frag_dma_map(dev, frag, at, size, dir) \
	dma_map_page(dev, (frag)->page, (frag)->offset + (at), size, dir)

/* For each layer: skb_mac_header(), skb_mac_offset(), skb_set_mac_header(), skb_reset_mac_header().
 */
#define __define_header(layer)                                                       \
	static inline unsigned char *skb_##layer##_header(const struct sk_buff *skb) \
	{                                                                            \
		return skb->head + skb->layer##_header;                              \
	}                                                                            \
	static inline int skb_##layer##_offset(const struct sk_buff *skb)            \
	{                                                                            \
		return skb->layer##_header - (int)skb_headroom(skb);                 \
	}                                                                            \
	static inline void skb_set_##layer##_header(struct sk_buff *skb, int offset) \
	{                                                                            \
		skb->layer##_header = skb_headroom(skb) + offset;                    \
	}                                                                            \
	static inline void skb_reset_##layer##_header(struct sk_buff *skb)           \
	{                                                                            \
		skb_set_##layer##_header(skb, 0);                                    \
	}
__define_header(mac);
__define_header(network);
__define_header(transport);

static inline u16 skb_get_queue_mapping(const struct sk_buff *skb) { return skb->queue_mapping; }

static inline void skb_set_queue_mapping(struct sk_buff *skb, u16 queue)
{
	skb->queue_mapping = queue;
}

static inline void skb_record_rx_queue(struct sk_buff *skb, u16 queue)
{
	skb->queue_mapping = queue + 1;
}

static inline struct skb_shared_hwtstamps *skb_hwtstamps(struct sk_buff *skb)
{
	return &skb_shinfo(skb)->hwtstamps;
}

/* Reports when a packet left: by the hardware's clock, or with NULL by the kernel's. */
void skb_tstamp_tx(struct sk_buff *skb, struct skb_shared_hwtstamps *stamps);
/* The same, and consumes it. */
void skb_complete_tx_timestamp(struct sk_buff *skb, struct skb_shared_hwtstamps *stamps);

/* Without CONFIG_NETWORK_PHY_TIMESTAMPING, no PHY takes a received packet to stamp it. */
static inline bool skb_defer_rx_timestamp(struct sk_buff *skb) { return false; }

/* A driver calls this just before it gives a packet to the hardware. */
static inline void skb_tx_timestamp(struct sk_buff *skb)
{
	if (skb_shinfo(skb)->tx_flags & SKBTX_SW_TSTAMP)
		skb_tstamp_tx(skb, NULL);
}
API_END

#include "linux/skb_queue.h"
