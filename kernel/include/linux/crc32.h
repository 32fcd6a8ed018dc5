/* The Ethernet CRC. It inverts neither the seed nor the result. */
#pragma once

#include "linux/crc16.h"

API_BEGIN
u32 crc32_le(u32 crc, const unsigned char *data, size_t size);
u32 bitrev32(u32 word);
API_END

#ifndef __cplusplus
#define crc32(seed, data, size) crc32_le(seed, (const unsigned char *)(data), size)
#endif

/* For multicast hash filters, in the two bit orders that hardware uses. */
#define ether_crc_le(size, data) crc32_le(~0U, data, size)
#define ether_crc(size, data)	 bitrev32(ether_crc_le(size, data))

#define bitrev16(word) ((u16)(bitrev32(word) >> 16))
#define bitrev8(byte)  ((u8)(bitrev32(byte) >> 24))
