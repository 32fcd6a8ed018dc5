/* Byte order. The CPU is little-endian. With constant arguments these are constants. */
#pragma once

#include "linux/types.h"

#define __LITTLE_ENDIAN_BITFIELD

#define swab16(value) __builtin_bswap16(value)
#define swab32(value) __builtin_bswap32(value)
#define swab64(value) ((u64)__builtin_bswap64(value))

#define cpu_to_le16(value) ((u16)(value))
#define cpu_to_le32(value) ((u32)(value))
#define cpu_to_le64(value) ((u64)(value))
#define cpu_to_be16	   swab16
#define cpu_to_be32	   swab32
#define cpu_to_be64	   swab64
#define le16_to_cpu	   cpu_to_le16
#define le32_to_cpu	   cpu_to_le32
#define le64_to_cpu	   cpu_to_le64
#define be16_to_cpu	   swab16
#define be32_to_cpu	   swab32
#define be64_to_cpu	   swab64
#define __be16_to_cpu	   swab16
#define __be32_to_cpu	   swab32
#define __cpu_to_be16	   swab16
#define __cpu_to_be32	   swab32

/* These take a pointer: the first kind reads through it and the second converts in place. */
#define le16_to_cpup(pointer) le16_to_cpu(*(const __le16 *)(pointer))
#define le32_to_cpup(pointer) le32_to_cpu(*(const __le32 *)(pointer))
#define be16_to_cpup(pointer) be16_to_cpu(*(const __be16 *)(pointer))
#define be32_to_cpup(pointer) be32_to_cpu(*(const __be32 *)(pointer))

API_BEGIN
static inline void swab16s(u16 *value) { *value = swab16(*value); }
static inline void swab32s(u32 *value) { *value = swab32(*value); }
API_END

#ifndef __cplusplus
#define __LITTLE_ENDIAN 1234
#define htons		swab16
#define ntohs		swab16
#define htonl		swab32
#define ntohl		swab32
#endif

/* These swap the halves of a word. */
#define swahw32(word)	  ((u32)(word) << 16 | (u32)(word) >> 16)
#define swahw32s(pointer) ((void)(*(pointer) = swahw32(*(pointer))))
