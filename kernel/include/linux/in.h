/* IP protocol numbers and classes of IPv4 address. */
#pragma once

#include "asm/byteorder.h"

#define IPPROTO_IP   0
#define IPPROTO_ICMP 1
#define IPPROTO_IGMP 2
#define IPPROTO_TCP  6
#define IPPROTO_UDP  17

#define INADDR_ANY	0U
#define INADDR_LOOPBACK 0x7f000001U

API_BEGIN
struct in_addr {
	__be32 s_addr;
};

struct sockaddr_in {
	unsigned short sin_family;
	__be16 sin_port;
	struct in_addr sin_addr;
	unsigned char sin_zero[8];
};

/* These take an address in network byte order. */
static inline bool ipv4_is_zeronet(__be32 address) { return address == 0; }
static inline bool ipv4_is_loopback(__be32 address) { return be32_to_cpu(address) >> 24 == 127; }
static inline bool ipv4_is_multicast(__be32 address) { return be32_to_cpu(address) >> 28 == 0xe; }
static inline bool ipv4_is_lbcast(__be32 address) { return address == ~0U; }
API_END
