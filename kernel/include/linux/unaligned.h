/* Loads and stores at any address: get_unaligned_be16(), put_unaligned_le32() and so on. */
#pragma once

#include "asm/byteorder.h"

#define __define_unaligned(order, bits)                                         \
	static inline u##bits get_unaligned_##order##bits(const void *from)     \
	{                                                                       \
		u##bits stored;                                                 \
		__builtin_memcpy(&stored, from, sizeof(stored));                \
		return order##bits##_to_cpu(stored);                            \
	}                                                                       \
	static inline void put_unaligned_##order##bits(u##bits value, void *to) \
	{                                                                       \
		u##bits stored = cpu_to_##order##bits(value);                   \
		__builtin_memcpy(to, &stored, sizeof(stored));                  \
	}

API_BEGIN
__define_unaligned(le, 16);
__define_unaligned(le, 32);
__define_unaligned(le, 64);
__define_unaligned(be, 16);
__define_unaligned(be, 32);
__define_unaligned(be, 64);

static inline u32 get_unaligned_be24(const void *from)
{
	return get_unaligned_be16(from) << 8 | ((const u8 *)from)[2];
}
static inline u32 get_unaligned_le24(const void *from)
{
	return get_unaligned_le16(from) | ((const u8 *)from)[2] << 16;
}

static inline void put_unaligned_be24(u32 value, void *to)
{
	put_unaligned_be16(value >> 8, to);
	((u8 *)to)[2] = value;
}

static inline void put_unaligned_le24(u32 value, void *to)
{
	put_unaligned_le16(value, to);
	((u8 *)to)[2] = value >> 16;
}
API_END

#define __unaligned(pointer) ((struct { __typeof__(*(pointer)) value; } __packed *)(pointer))->value
#define get_unaligned(pointer)	       (__unaligned(pointer) + 0)
#define put_unaligned(number, pointer) ((void)(__unaligned(pointer) = (number)))
