/* The ranges of the integer types. */
#pragma once

#include "linux/types.h"

#ifdef __cplusplus
#include <climits>
#else
#define SHRT_MAX   0x7fff
#define SHRT_MIN   (-SHRT_MAX - 1)
#define USHRT_MAX  0xffff
#define INT_MAX	   0x7fffffff
#define INT_MIN	   (-INT_MAX - 1)
#define UINT_MAX   0xffffffffU
#define LONG_MAX   __LONG_MAX__
#define LONG_MIN   (-LONG_MAX - 1)
#define ULONG_MAX  (2UL * LONG_MAX + 1)
#define LLONG_MAX  __LONG_LONG_MAX__
#define LLONG_MIN  (-LLONG_MAX - 1)
#define ULLONG_MAX (2ULL * LLONG_MAX + 1)
#define SIZE_MAX   __SIZE_MAX__
#define SSIZE_MAX  __PTRDIFF_MAX__
#define NAME_MAX   255
#define PATH_MAX   4096
#endif

#define U8_MAX	((u8)0xff)
#define S8_MAX	((s8)0x7f)
#define S8_MIN	((s8) - 0x80)
#define U16_MAX ((u16)0xffff)
#define S16_MAX ((s16)0x7fff)
#define S16_MIN ((s16) - 0x8000)
#define U32_MAX ((u32)UINT_MAX)
#define S32_MAX ((s32)INT_MAX)
#define S32_MIN ((s32)INT_MIN)
#define U64_MAX ((u64)ULLONG_MAX)
#define S64_MAX ((s64)LLONG_MAX)
#define S64_MIN ((s64)LLONG_MIN)
