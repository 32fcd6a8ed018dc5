/* 802.1Q tags. A tag is either in the frame or, with acceleration, beside it in the sk_buff. */
#pragma once

#include "linux/etherdevice.h"
#include "linux/rtnetlink.h"

#define VLAN_HLEN	   4
#define VLAN_ETH_HLEN	   (ETH_HLEN + VLAN_HLEN)
#define VLAN_ETH_FRAME_LEN (ETH_FRAME_LEN + VLAN_HLEN)
#define VLAN_ETH_ZLEN	   (ETH_ZLEN + VLAN_HLEN)
#define VLAN_ETH_DATA_LEN  ETH_DATA_LEN
#define VLAN_PRIO_MASK	   0xe000
#define VLAN_PRIO_SHIFT	   13
#define VLAN_VID_MASK	   0x0fff
#define VLAN_N_VID	   4096

API_BEGIN
struct vlan_hdr {
	__be16 h_vlan_TCI;
	__be16 h_vlan_encapsulated_proto;
} __packed;

struct vlan_ethhdr {
	unsigned char h_dest[ETH_ALEN];
	unsigned char h_source[ETH_ALEN];
	__be16 h_vlan_proto;
	__be16 h_vlan_TCI;
	__be16 h_vlan_encapsulated_proto;
} __packed;

static inline bool eth_type_vlan(__be16 type)
{
	return type == cpu_to_be16(ETH_P_8021Q) || type == cpu_to_be16(ETH_P_8021AD);
}

/* For a packet on its way out. */
static inline struct vlan_ethhdr *skb_vlan_eth_hdr(const struct sk_buff *skb)
{
	return (struct vlan_ethhdr *)skb->data;
}

static inline bool skb_vlan_tag_present(const struct sk_buff *skb) { return skb->vlan_proto; }
static inline u16 skb_vlan_tag_get(const struct sk_buff *skb) { return skb->vlan_tci; }

static inline u16 skb_vlan_tag_get_id(const struct sk_buff *skb)
{
	return skb->vlan_tci & VLAN_VID_MASK;
}

static inline u16 skb_vlan_tag_get_prio(const struct sk_buff *skb)
{
	return skb->vlan_tci >> VLAN_PRIO_SHIFT;
}

static inline void __vlan_hwaccel_put_tag(struct sk_buff *skb, __be16 type, u16 tci)
{
	skb->vlan_tci = tci;
	skb->vlan_proto = type;
}

static inline void __vlan_hwaccel_clear_tag(struct sk_buff *skb)
{
	__vlan_hwaccel_put_tag(skb, 0, 0);
}
API_END
