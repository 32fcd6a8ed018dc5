/* For a driver that cuts a long TCP packet into segments itself, without copying the payload. */
#pragma once

#include "linux/tcp.h"
#include "net/ip.h"

#define TSO_HEADER_SIZE 256

API_BEGIN
/* @data and @size are the payload that comes next and is contiguous. */
struct tso_t {
	int next_frag_idx;
	int size;
	void *data;
	u16 ip_id;
	u8 tlen;
	bool ipv6;
	u32 tcp_seq;
};

/* The most descriptors that the packet can need. */
static inline int tso_count_descs(const struct sk_buff *skb)
{
	return skb_shinfo(skb)->nr_frags + 2 * skb_shinfo(skb)->gso_segs;
}

/* Returns the length of the headers. */
int tso_start(struct sk_buff *skb, struct tso_t *tso);
/* Writes the headers of the next segment, which will carry @size bytes. */
void tso_build_hdr(const struct sk_buff *skb, char *header, struct tso_t *tso, int size,
		   bool is_last);
/* Moves on by @size bytes, at most tso->size. */
void tso_build_data(const struct sk_buff *skb, struct tso_t *tso, int size);
API_END
