/* Hash tables of 2^bits lists. Keys are integers, and a bucket may hold entries of other keys too.
 */
#pragma once

#include "linux/array_size.h"
#include "linux/hlist.h"
#include "linux/log2.h"
#include "linux/string.h"
#include "linux/text.h"

#define GOLDEN_RATIO_32 0x61c88647
#define GOLDEN_RATIO_64 0x61c8864680b583ebULL

API_BEGIN
static inline u32 hash_32(u32 value, unsigned int bits)
{
	return value * GOLDEN_RATIO_32 >> (32 - bits);
}
static inline u32 hash_64(u64 value, unsigned int bits)
{
	return value * GOLDEN_RATIO_64 >> (64 - bits);
}
API_END

#define hash_min(value, bits) \
	(sizeof(value) > sizeof(u32) ? hash_64(value, bits) : hash_32(value, bits))
#define hash_long		hash_min
#define hash_ptr(pointer, bits) hash_long((unsigned long)(pointer), bits)

#define DECLARE_HASHTABLE(name, bits) struct hlist_head name[1 << (bits)]
#define DEFINE_HASHTABLE(name, bits)  DECLARE_HASHTABLE(name, bits) = {}
#define HASH_SIZE(table)	      ARRAY_SIZE(table)
#define HASH_BITS(table)	      ilog2(HASH_SIZE(table))
#define __hash_bucket(table, key)     (&(table)[hash_min(key, HASH_BITS(table))])

#define hash_init(table)	   ((void)memset(table, 0, sizeof(table)))
#define hash_empty(table)	   (!memchr_inv(table, 0, sizeof(table)))
#define hash_add(table, node, key) hlist_add_head(node, __hash_bucket(table, key))
#define hash_del		   hlist_del_init
#define hash_hashed(node)	   (!hlist_unhashed(node))

#define hash_for_each_possible(table, pos, member, key) \
	hlist_for_each_entry(pos, __hash_bucket(table, key), member)
#define hash_for_each_possible_safe(table, pos, ahead, member, key) \
	hlist_for_each_entry_safe(pos, ahead, __hash_bucket(table, key), member)

/* A break leaves @pos set, which ends the walk over the buckets too. */
#define __for_each_bucket(table, bucket, pos) \
	for ((pos) = NULL, (bucket) = 0; !(pos) && (bucket) < HASH_SIZE(table); (bucket)++)
#define hash_for_each(table, bucket, pos, member) \
	__for_each_bucket(table, bucket, pos) hlist_for_each_entry(pos, &(table)[bucket], member)
#define hash_for_each_safe(table, bucket, ahead, pos, member) \
	__for_each_bucket(table, bucket, pos)                 \
		hlist_for_each_entry_safe(pos, ahead, &(table)[bucket], member)
