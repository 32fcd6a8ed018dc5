/* Powers of two. With constant arguments the macros are constants. */
#pragma once

#include "linux/bitops.h"

#define is_power_of_2(n) (__builtin_popcountll(n) == 1)

/* The base-2 logarithm, rounded down and up. */
#define ilog2(n)	(63 - __builtin_clzll((u64)(n) | 1))
#define order_base_2(n) ((n) > 1 ? ilog2((n) - 1) + 1 : 0)

#define rounddown_pow_of_two(n) (1UL << ilog2(n))
#define roundup_pow_of_two(n)	(1UL << order_base_2(n))

#define __rounddown_pow_of_two rounddown_pow_of_two
#define __roundup_pow_of_two   roundup_pow_of_two
