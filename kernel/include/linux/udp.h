/* The UDP header (RFC 768). */
#pragma once

#include "linux/skbuff.h"

API_BEGIN
struct udphdr {
	__be16 source;
	__be16 dest;
	__be16 len;
	__sum16 check;
} __packed;

static inline struct udphdr *udp_hdr(const struct sk_buff *skb)
{
	return (struct udphdr *)skb_transport_header(skb);
}
API_END
