/* The Internet checksum. A __wsum is a running sum, and folding it gives the field's value. */
#pragma once

#include "asm/byteorder.h"

#define CSUM_MANGLED_0 ((__sum16)0xffff) /* How UDP sends a checksum that came to 0. */

API_BEGIN
__wsum csum_partial(const void *data, int len, __wsum sum);

static inline __wsum csum_add(__wsum a, __wsum b) { return a + b + (a + b < b); }
static inline __wsum csum_sub(__wsum a, __wsum b) { return csum_add(a, ~b); }
static inline __sum16 csum_fold(__wsum sum) { return ~(sum + (sum << 16 | sum >> 16)) >> 16; }

static inline __wsum csum_unfold(__sum16 sum) { return sum; }

/* Adds the sum of a block that lies @offset bytes into the data. */
static inline __wsum csum_block_add(__wsum sum, __wsum block, int offset)
{
	return csum_add(sum, offset % 2 ? block << 8 | block >> 24 : block);
}

/* 0 for an IPv4 header, of @ihl words, whose checksum is right. */
static inline __sum16 ip_fast_csum(const void *header, unsigned int ihl)
{
	return csum_fold(csum_partial(header, 4 * (int)ihl, 0));
}

/* These add the IPv4 pseudo-header. */
static inline __wsum csum_tcpudp_nofold(__be32 saddr, __be32 daddr, u32 len, u8 proto, __wsum sum)
{
	return csum_add(csum_add(saddr, daddr), csum_add(cpu_to_be32(len + proto), sum));
}

static inline __sum16 csum_tcpudp_magic(__be32 saddr, __be32 daddr, u32 len, u8 proto, __wsum sum)
{
	return csum_fold(csum_tcpudp_nofold(saddr, daddr, len, proto, sum));
}

/* Corrects a checksum for one 16-bit word that has changed (RFC 1624). */
static inline void csum_replace2(__sum16 *sum, __be16 from, __be16 to)
{
	*sum = csum_fold((u16) ~*sum + (u16)~from + to);
}
API_END
