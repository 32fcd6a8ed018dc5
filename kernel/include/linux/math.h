/* Rounding and alignment. */
#pragma once

#include "linux/types.h"

/* These need a power of two. */
#define round_down(value, step)	 ((value) & ~((__typeof__((value) + 0))(step) - 1))
#define round_up(value, step)	 round_down((value) + ((__typeof__((value) + 0))(step) - 1), step)
#define ALIGN(value, step)	 round_up(value, step)
#define ALIGN_DOWN(value, step)	 round_down(value, step)
#define IS_ALIGNED(value, step)	 (round_down(value, step) == (value))
#define PTR_ALIGN(pointer, step) ((__typeof__(pointer))ALIGN((unsigned long)(pointer), step))

#define DIV_ROUND_UP(dividend, divisor) (((dividend) + (divisor) - 1) / (divisor))

#ifndef __cplusplus
#define roundup(value, step)   (DIV_ROUND_UP(value, step) * (step))
#define rounddown(value, step) ((value) / (step) * (step))

/* Halves round away from zero. */
#define DIV_ROUND_CLOSEST(dividend, divisor)                                           \
	({                                                                             \
		__auto_type __top = (dividend);                                        \
		__auto_type __bottom = (divisor);                                      \
		bool __negative = __top != 0 && (__top > 0) != (__bottom > 0);         \
		(__negative ? __top - __bottom / 2 : __top + __bottom / 2) / __bottom; \
	})

/* value * numerator / denominator, where the product might overflow. */
#define mult_frac(value, numerator, denominator) \
	((value) / (denominator) * (numerator) + \
	 (value) % (denominator) * (numerator) / (denominator))

/* An unsigned argument is read as the signed type of its size. */
#define abs(value)                                                                       \
	({                                                                               \
		typeof(__builtin_choose_expr(                                            \
			sizeof(value) > sizeof(int),                                     \
			__builtin_choose_expr(__same_type((value) + 0UL, 0UL), 0L, 0LL), \
			0)) __signed_value = (value);                                    \
		__signed_value < 0 ? -__signed_value : __signed_value;                   \
	})
#endif
