/* Address families, and the message that a socket sends or receives. */
#pragma once

#include "linux/if.h"

#define AF_INET	  2
#define AF_INET6  10
#define AF_PACKET 17
#define PF_INET	  AF_INET
#define PF_INET6  AF_INET6
#define PF_PACKET AF_PACKET

#define MSG_DONTWAIT 0x40
#define MSG_WAITALL  0x100
#define MSG_NOSIGNAL 0x4000

API_BEGIN
struct kvec {
	void *iov_base;
	size_t iov_len;
};

struct msghdr {
	void *msg_name; /* The other end's address, or NULL. */
	int msg_namelen;
	unsigned int msg_flags;
};
API_END
