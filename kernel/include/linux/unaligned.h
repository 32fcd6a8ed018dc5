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
API_END
