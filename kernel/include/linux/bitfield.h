/* Fields of a register, each described by its mask alone. */
#pragma once

#include "linux/bits.h"
#include "linux/build_bug.h"
#include "asm/byteorder.h"

#define __bf_shf(mask) __builtin_ctzll(mask)

#define FIELD_GET(mask, reg)	      ((__typeof__(mask))(((reg) & (mask)) >> __bf_shf(mask)))
#define FIELD_PREP(mask, value)	      (((__typeof__(mask))(value) << __bf_shf(mask)) & (mask))
#define FIELD_PREP_CONST(mask, value) FIELD_PREP(mask, value)
#define FIELD_MAX(mask)		      FIELD_GET(mask, mask)
#define FIELD_FIT(mask, value)	      ((u64)(value) <= FIELD_MAX(mask))

/* For values of one size and byte order: u32_get_bits(), le16_encode_bits(), be32_replace_bits().
 */
#define __define_fields(name, type, to_cpu, from_cpu)                              \
	static inline type name##_get_bits(type reg, type mask)                    \
	{                                                                          \
		return FIELD_GET(mask, to_cpu(reg));                               \
	}                                                                          \
	static inline type name##_encode_bits(type value, type mask)               \
	{                                                                          \
		return from_cpu(FIELD_PREP(mask, value));                          \
	}                                                                          \
	static inline type name##_replace_bits(type reg, type value, type mask)    \
	{                                                                          \
		return from_cpu((to_cpu(reg) & ~mask) | FIELD_PREP(mask, value));  \
	}                                                                          \
	static inline void name##p_replace_bits(type reg[], type value, type mask) \
	{                                                                          \
		*reg = name##_replace_bits(*reg, value, mask);                     \
	}

API_BEGIN
__define_fields(u8, u8, (u8), (u8));
__define_fields(u16, u16, (u16), (u16));
__define_fields(u32, u32, (u32), (u32));
__define_fields(u64, u64, (u64), (u64));
__define_fields(le16, u16, le16_to_cpu, cpu_to_le16);
__define_fields(le32, u32, le32_to_cpu, cpu_to_le32);
__define_fields(be16, u16, be16_to_cpu, cpu_to_be16);
__define_fields(be32, u32, be32_to_cpu, cpu_to_be32);
API_END
