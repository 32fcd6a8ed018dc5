/* The IPv4 header (RFC 791). */
#pragma once

#include "linux/in.h"
#include "linux/skbuff.h"

#define IP_DF	  0x4000
#define IP_MF	  0x2000
#define IP_OFFSET 0x1fff

API_BEGIN
struct iphdr {
	u8 ihl : 4, version : 4;
	u8 tos;
	__be16 tot_len;
	__be16 id;
	__be16 frag_off;
	u8 ttl;
	u8 protocol;
	__sum16 check;
	__be32 saddr;
	__be32 daddr;
} __packed;

static inline struct iphdr *ip_hdr(const struct sk_buff *skb)
{
	return (struct iphdr *)skb_network_header(skb);
}

static inline unsigned int ip_hdrlen(const struct sk_buff *skb) { return 4 * ip_hdr(skb)->ihl; }

static inline bool ip_is_fragment(const struct iphdr *ip)
{
	return be16_to_cpu(ip->frag_off) & (IP_MF | IP_OFFSET);
}
API_END
