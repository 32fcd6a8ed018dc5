/* Minimum, maximum and clamping. Each argument is evaluated once. */
#pragma once

#include "linux/types.h"

#ifndef __cplusplus
#define __pick_named(op, a, b, left, right)   \
	({                                    \
		__auto_type left = (a);       \
		__auto_type right = (b);      \
		left op right ? left : right; \
	})
#define __pick(op, a, b) __pick_named(op, a, b, __UNIQUE_ID(left), __UNIQUE_ID(right))

#define min(a, b)		__pick(<, a, b)
#define max(a, b)		__pick(>, a, b)
#define min3(a, b, c)		min(min(a, b), c)
#define max3(a, b, c)		max(max(a, b), c)
#define clamp(value, low, high) min(max(value, low), high)
#define min_not_zero(a, b)                                                \
	({                                                                \
		__auto_type __one = (a);                                  \
		__auto_type __other = (b);                                \
		!__other || (__one && __one < __other) ? __one : __other; \
	})

/* These convert the arguments first. */
#define min_t(type, a, b)		((type)min((type)(a), (type)(b)))
#define max_t(type, a, b)		((type)max((type)(a), (type)(b)))
#define clamp_t(type, value, low, high) min_t(type, max_t(type, value, low), high)
#define clamp_val(value, low, high)	clamp_t(typeof(value), value, low, high)

/* For constant expressions. They evaluate an argument twice. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define swap(a, b)                     \
	({                             \
		typeof(a) __was = (a); \
		(a) = (b);             \
		(b) = __was;           \
		(void)0;               \
	})
#endif
