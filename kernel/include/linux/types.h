/* Integer types and the list nodes that most structs embed. Pointers and longs are the host's. */
#pragma once

#include "linux/compiler.h"

#ifdef __cplusplus
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#endif

API_BEGIN
typedef signed char s8, __s8;
typedef unsigned char u8, __u8;
typedef short s16, __s16;
typedef unsigned short u16, __u16;
typedef int s32, __s32;
typedef unsigned int u32, __u32;
typedef long long s64, __s64;
typedef unsigned long long u64, __u64;

/* Values in a stated byte order, and Internet checksums: folded and still being summed. */
typedef u16 __le16, __be16, __sum16;
typedef u32 __le32, __be32, __wsum;
typedef u64 __le64, __be64;

#ifndef __cplusplus
#define NULL		       ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)

typedef _Bool bool;
enum { false, true };

typedef s8 int8_t;
typedef s16 int16_t;
typedef s32 int32_t;
typedef s64 int64_t;
typedef u8 uint8_t, u_int8_t, u_char, unchar;
typedef u16 uint16_t, u_int16_t, u_short, ushort;
typedef u32 uint32_t, u_int32_t, u_int, uint;
typedef u64 uint64_t, u_int64_t;
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ssize_t, ptrdiff_t;
typedef unsigned long uintptr_t, u_long, ulong;
typedef long intptr_t, off_t;
typedef int pid_t, clockid_t;
#endif

typedef s64 loff_t;
typedef u32 dev_t;
typedef u16 umode_t;
typedef unsigned int gfp_t;
typedef unsigned long kernel_ulong_t;
typedef s64 ktime_t;

/* The SoC's bus has 32 address bits, whatever the host's has. */
typedef u32 phys_addr_t, dma_addr_t, resource_size_t;

typedef struct {
	int counter;
} atomic_t;

typedef struct {
	s64 counter;
} atomic64_t;

typedef struct {
	long counter;
} atomic_long_t;

struct list_head {
	struct list_head *next, *prev;
};

struct hlist_node {
	struct hlist_node *next, **pprev;
};

struct hlist_head {
	struct hlist_node *first;
};

#define BITS_PER_BYTE		   8
#define BITS_PER_LONG		   (8 * __SIZEOF_LONG__)
#define BITS_PER_LONG_LONG	   64
#define BITS_TO_LONGS(bits)	   (((bits) + BITS_PER_LONG - 1) / BITS_PER_LONG)
#define DECLARE_BITMAP(name, bits) unsigned long name[BITS_TO_LONGS(bits)]
API_END
