/* 64-bit division. A 32-bit kernel has no / or % for 64-bit operands, so drivers use these. */
#pragma once

#include "linux/math.h"

API_BEGIN
u64 div64_u64(u64 dividend, u64 divisor);
s64 div64_s64(s64 dividend, s64 divisor);
static inline u64 div_u64(u64 dividend, u32 divisor) { return div64_u64(dividend, divisor); }
static inline s64 div_s64(s64 dividend, s32 divisor) { return div64_s64(dividend, divisor); }
#define div64_ul   div64_u64
#define div64_long div64_s64

static inline u64 div_u64_rem(u64 dividend, u32 divisor, u32 *remainder)
{
	u64 quotient = div_u64(dividend, divisor);

	*remainder = dividend - quotient * divisor;
	return quotient;
}

static inline s64 div_s64_rem(s64 dividend, s32 divisor, s32 *remainder)
{
	s64 quotient = div_s64(dividend, divisor);

	*remainder = (s32)(dividend - quotient * divisor);
	return quotient;
}

/* a * b / c and a * b >> shift, with no overflow in the product. */
u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 c);
u64 mul_u64_u32_shr(u64 a, u32 b, unsigned int shift);
API_END

/* Divides the 64-bit variable @n in place and gives the remainder. */
#define do_div(n, divisor)                                   \
	({                                                   \
		u32 __left_over;                             \
		(n) = div_u64_rem(n, divisor, &__left_over); \
		__left_over;                                 \
	})

#define DIV_ROUND_DOWN_ULL(dividend, divisor)	 div_u64(dividend, divisor)
#define DIV_ROUND_UP_ULL(dividend, divisor)	 div_u64((u64)(dividend) + (divisor) - 1, divisor)
#define DIV_ROUND_CLOSEST_ULL(dividend, divisor) div_u64((u64)(dividend) + (divisor) / 2, divisor)
#define DIV64_U64_ROUND_UP(dividend, divisor)	 div64_u64((u64)(dividend) + (divisor) - 1, divisor)

#define DIV64_U64_ROUND_CLOSEST(dividend, divisor) \
	div64_u64((u64)(dividend) + (divisor) / 2, divisor)
#define DIV_U64_ROUND_CLOSEST DIV_ROUND_CLOSEST_ULL
#define DIV_U64_ROUND_UP      DIV_ROUND_UP_ULL
#define DIV_S64_ROUND_CLOSEST(dividend, divisor)                                             \
	div_s64((s64)(dividend) +                                                            \
			(((dividend) < 0) == ((divisor) < 0) ? 1 : -1) * (s32)(divisor) / 2, \
		divisor)
#define mul_u32_u32(a, b)	 ((u64)(u32)(a) * (u32)(b))
#define mul_u64_u32_div(a, b, c) mul_u64_u64_div_u64(a, (u32)(b), (u32)(c))
