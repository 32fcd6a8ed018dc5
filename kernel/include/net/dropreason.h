/* Why a packet was dropped. The names are Linux's; as there, the numbers are not fixed. */
#pragma once

#include "linux/types.h"

/* clang-format off */
#define DEFINE_DROP_REASON(reason)                                                          \
	reason(NOT_SPECIFIED) reason(NOMEM) reason(QUEUE_PURGE) reason(PKT_TOO_SMALL)       \
	reason(PKT_TOO_BIG) reason(HDR_TRUNC) reason(INVALID_PROTO) reason(UNHANDLED_PROTO) \
	/* Devices and neighbours */                                                        \
	reason(OTHERHOST) reason(DEV_READY) reason(QDISC_DROP) reason(CPU_BACKLOG)          \
	reason(SKB_CSUM) reason(SKB_GSO_SEG) reason(NEIGH_FAILED) reason(NEIGH_QUEUEFULL)   \
	reason(NEIGH_DEAD)                                                                  \
	/* IP */                                                                            \
	reason(IP_CSUM) reason(IP_INHDR) reason(IP_RPFILTER) reason(IP_NOPROTO)             \
	reason(IP_INADDRERRORS) reason(IP_INNOROUTES) reason(IP_OUTNOROUTES)                \
	reason(UNICAST_IN_L2_MULTICAST) reason(DUP_FRAG) reason(FRAG_REASM_TIMEOUT)         \
	reason(ICMP_CSUM) reason(IPV6_BAD_EXTHDR) reason(IPV6_NDISC_FRAG)                   \
	reason(IPV6_NDISC_HOP_LIMIT) reason(IPV6_NDISC_BAD_CODE)                            \
	reason(IPV6_NDISC_BAD_OPTIONS) reason(IPV6_NDISC_NS_OTHERHOST)                      \
	/* Transports */                                                                    \
	reason(NO_SOCKET) reason(SOCKET_RCVBUFF) reason(PROTO_MEM) reason(UDP_CSUM)         \
	reason(TCP_CSUM) reason(TCP_FLAGS) reason(TCP_ZEROWINDOW) reason(TCP_OLD_DATA)      \
	reason(TCP_RFC7323_PAWS) reason(TCP_OLD_SEQUENCE) reason(TCP_INVALID_SEQUENCE)      \
	reason(TCP_INVALID_ACK_SEQUENCE) reason(TCP_INVALID_SYN) reason(TCP_RESET)          \
	reason(TCP_TOO_OLD_ACK) reason(TCP_ACK_UNSENT_DATA) reason(TCP_OFO_DROP)            \
	reason(TCP_ABORT_ON_DATA) reason(TCP_CLOSE)
/* clang-format on */

#define __drop_reason_enumerator(name) SKB_DROP_REASON_##name,

API_BEGIN
enum skb_drop_reason {
	SKB_NOT_DROPPED_YET,
	SKB_CONSUMED,
	DEFINE_DROP_REASON(__drop_reason_enumerator) SKB_DROP_REASON_MAX
};
API_END
