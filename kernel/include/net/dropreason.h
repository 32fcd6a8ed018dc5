/* Why a packet was dropped. The names are Linux's; as there, the numbers are not fixed. */
#pragma once

#include "linux/types.h"

#define DEFINE_DROP_REASON(reason)                                                                \
	reason(NOT_SPECIFIED) reason(NO_SOCKET) reason(SOCKET_RCVBUFF) reason(PKT_TOO_SMALL)      \
		reason(UDP_CSUM) reason(OTHERHOST) reason(IP_CSUM) reason(IP_INHDR) reason(       \
			IP_RPFILTER) reason(UNICAST_IN_L2_MULTICAST) reason(IP_NOPROTO)           \
			reason(IP_OUTNOROUTES) reason(NEIGH_FAILED) reason(NEIGH_QUEUEFULL)       \
				reason(NEIGH_DEAD) reason(QDISC_DROP) reason(CPU_BACKLOG) reason( \
					UNHANDLED_PROTO) reason(SKB_CSUM) reason(SKB_GSO_SEG)     \
					reason(DEV_READY) reason(NOMEM) reason(HDR_TRUNC)         \
						reason(ICMP_CSUM) reason(INVALID_PROTO)           \
							reason(IP_INADDRERRORS)                   \
								reason(PKT_TOO_BIG)               \
									reason(QUEUE_PURGE)

#define __drop_reason_enumerator(name) SKB_DROP_REASON_##name,

API_BEGIN
enum skb_drop_reason {
	SKB_NOT_DROPPED_YET,
	SKB_CONSUMED,
	DEFINE_DROP_REASON(__drop_reason_enumerator) SKB_DROP_REASON_MAX
};
API_END
