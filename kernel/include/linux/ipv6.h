/* The IPv6 header (RFC 8200). */
#pragma once

#include "linux/in6.h"
#include "linux/skbuff.h"

#define IPV6_MIN_MTU 1280

API_BEGIN
struct ipv6hdr {
	u8 priority : 4, version : 4;
	u8 flow_lbl[3];
	__be16 payload_len;
	u8 nexthdr;
	u8 hop_limit;
	struct in6_addr saddr;
	struct in6_addr daddr;
} __packed;

static inline struct ipv6hdr *ipv6_hdr(const struct sk_buff *skb)
{
	return (struct ipv6hdr *)skb_network_header(skb);
}
API_END
