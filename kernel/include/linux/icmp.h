/* The ICMP header (RFC 792). */
#pragma once

#include "linux/skbuff.h"

#define ICMP_ECHOREPLY	    0
#define ICMP_DEST_UNREACH   3
#define ICMP_ECHO	    8
#define ICMP_TIMESTAMP	    13
#define ICMP_TIMESTAMPREPLY 14
#define NR_ICMP_TYPES	    18

/* Codes of ICMP_DEST_UNREACH. */
#define ICMP_PROT_UNREACH 2
#define ICMP_PORT_UNREACH 3
#define ICMP_FRAG_NEEDED  4

API_BEGIN
struct icmphdr {
	u8 type;
	u8 code;
	__sum16 checksum;
	union {
		struct {
			__be16 id;
			__be16 sequence;
		} echo;
		__be32 gateway;
	} un;
} __packed;

static inline struct icmphdr *icmp_hdr(const struct sk_buff *skb)
{
	return (struct icmphdr *)skb_transport_header(skb);
}
API_END
