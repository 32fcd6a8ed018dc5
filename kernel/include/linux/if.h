/* Interface flags and requests, and the address that they carry. */
#pragma once

#include "linux/types.h"

#define IFNAMSIZ 16

#define IFF_UP		0x1
#define IFF_BROADCAST	0x2
#define IFF_LOOPBACK	0x8
#define IFF_POINTOPOINT 0x10
#define IFF_RUNNING	0x40
#define IFF_NOARP	0x80
#define IFF_PROMISC	0x100
#define IFF_ALLMULTI	0x200
#define IFF_MULTICAST	0x1000

#define ARPHRD_ETHER	1
#define ARPHRD_LOOPBACK 772
#define ARPHRD_NONE	0xfffe

#define IFHWADDRLEN 6

#define SIOCGMIIPHY   0x8947
#define SIOCGMIIREG   0x8948
#define SIOCSMIIREG   0x8949
#define SIOCSHWTSTAMP 0x89b0
#define SIOCGHWTSTAMP 0x89b1

#ifndef __cplusplus
#define ifr_data ifr_ifru.ifru_data
#endif

API_BEGIN
typedef unsigned short sa_family_t;

struct sockaddr {
	sa_family_t sa_family;
	char sa_data[14];
};

struct ifreq {
	char ifr_name[IFNAMSIZ];
	union {
		struct sockaddr ifru_addr;
		void __user *ifru_data;
	} ifr_ifru;
};
API_END
