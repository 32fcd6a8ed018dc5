/* Arithmetic that notices overflow. */
#pragma once

#include "linux/limits.h"

/* These store the result, wrapped, and say whether it overflowed. */
#define check_add_overflow(a, b, result) __builtin_add_overflow(a, b, result)
#define check_sub_overflow(a, b, result) __builtin_sub_overflow(a, b, result)
#define check_mul_overflow(a, b, result) __builtin_mul_overflow(a, b, result)

API_BEGIN
/* These stick at SIZE_MAX, which no allocator can satisfy. */
static inline size_t size_add(size_t a, size_t b)
{
	return check_add_overflow(a, b, &a) ? SIZE_MAX : a;
}

static inline size_t size_mul(size_t a, size_t b)
{
	return check_mul_overflow(a, b, &a) ? SIZE_MAX : a;
}
API_END

#define array_size(count, size)			size_mul(count, size)
#define flex_array_size(pointer, member, count) size_mul(count, sizeof((pointer)->member[0]))
#define struct_size(pointer, member, count) \
	size_add(sizeof(*(pointer)), flex_array_size(pointer, member, count))
