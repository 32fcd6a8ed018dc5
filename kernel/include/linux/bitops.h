/* Operations on single bits. Interrupts come only at API calls, so plain C is atomic here. */
#pragma once

#include "linux/bits.h"
#include "asm/barrier.h"
#include "asm/byteorder.h"

API_BEGIN
static inline bool test_bit(unsigned long nr, const volatile unsigned long *map)
{
	return map[BIT_WORD(nr)] & BIT_MASK(nr);
}

static inline void assign_bit(unsigned long nr, volatile unsigned long *map, bool value)
{
	unsigned long others = map[BIT_WORD(nr)] & ~BIT_MASK(nr);

	map[BIT_WORD(nr)] = value ? others | BIT_MASK(nr) : others;
}

static inline bool __test_and_assign_bit(unsigned long nr, volatile unsigned long *map, bool value)
{
	bool was_set = test_bit(nr, map);

	assign_bit(nr, map, value);
	return was_set;
}

static inline void set_bit(unsigned long nr, volatile unsigned long *map)
{
	assign_bit(nr, map, true);
}

static inline void clear_bit(unsigned long nr, volatile unsigned long *map)
{
	assign_bit(nr, map, false);
}

static inline void change_bit(unsigned long nr, volatile unsigned long *map)
{
	assign_bit(nr, map, !test_bit(nr, map));
}

/* These return what the bit was. */
static inline bool test_and_set_bit(unsigned long nr, volatile unsigned long *map)
{
	return __test_and_assign_bit(nr, map, true);
}

static inline bool test_and_clear_bit(unsigned long nr, volatile unsigned long *map)
{
	return __test_and_assign_bit(nr, map, false);
}

static inline bool test_and_change_bit(unsigned long nr, volatile unsigned long *map)
{
	return __test_and_assign_bit(nr, map, !test_bit(nr, map));
}

#define __set_bit	      set_bit
#define __clear_bit	      clear_bit
#define __change_bit	      change_bit
#define __assign_bit	      assign_bit
#define __test_and_set_bit    test_and_set_bit
#define __test_and_clear_bit  test_and_clear_bit
#define test_and_set_bit_lock test_and_set_bit
#define clear_bit_unlock      clear_bit

/* The index of the lowest set, lowest clear or highest set bit. There must be one. */
static inline unsigned long __ffs(unsigned long word) { return __builtin_ctzl(word); }
static inline unsigned long ffz(unsigned long word) { return __builtin_ctzl(~word); }

static inline unsigned long __fls(unsigned long word)
{
	return 8 * sizeof(word) - 1 - __builtin_clzl(word);
}

/* The same counted from 1, with 0 for no bit. */
static inline int fls64(u64 word) { return word ? 64 - __builtin_clzll(word) : 0; }
static inline int fls(unsigned int word) { return fls64(word); }
static inline int fls_long(unsigned long word) { return fls64(word); }
#ifndef __cplusplus
#define ffs(word) __builtin_ffs(word)
#endif

#define hweight8(word)	   ((unsigned int)__builtin_popcount((u8)(word)))
#define hweight16(word)	   ((unsigned int)__builtin_popcount((u16)(word)))
#define hweight32(word)	   ((unsigned int)__builtin_popcount(word))
#define hweight64(word)	   ((unsigned long)__builtin_popcountll(word))
#define hweight_long(word) hweight64(word)

static inline u32 rol32(u32 word, unsigned int by) { return word << by % 32 | word >> -by % 32; }
static inline u32 ror32(u32 word, unsigned int by) { return rol32(word, -by); }

/* Treats bit @index as the sign. */
static inline s32 sign_extend32(u32 value, int index)
{
	return (s32)(value << (31 - index)) >> (31 - index);
}

static inline s64 sign_extend64(u64 value, int index)
{
	return (s64)(value << (63 - index)) >> (63 - index);
}

/* The first set or clear bit from @start on, or @size if there is none. */
unsigned long find_next_bit(const unsigned long *map, unsigned long size, unsigned long start);
unsigned long find_next_zero_bit(const unsigned long *map, unsigned long size, unsigned long start);
/* The highest set bit, or @size. */
unsigned long find_last_bit(const unsigned long *map, unsigned long size);
#define find_first_bit(map, size)      find_next_bit(map, size, 0)
#define find_first_zero_bit(map, size) find_next_zero_bit(map, size, 0)

#define __for_each_found(bit, find, map, size) \
	for ((bit) = find(map, size, 0); (bit) < (size); (bit) = find(map, size, (bit) + 1))
#define for_each_set_bit(bit, map, size)   __for_each_found(bit, find_next_bit, map, size)
#define for_each_clear_bit(bit, map, size) __for_each_found(bit, find_next_zero_bit, map, size)

#define for_each_set_bit_from(bit, map, size)                       \
	for ((bit) = find_next_bit(map, size, bit); (bit) < (size); \
	     (bit) = find_next_bit(map, size, (bit) + 1))
#define BITS_TO_BYTES(bits) (((bits) + 7) / 8)
#define BITS_TO_U32(bits)   (((bits) + 31) / 32)

static inline unsigned long __ffs64(u64 word) { return __builtin_ctzll(word); }
/* How many bits it takes to number @count things; -1 for none. */
static inline int get_count_order(unsigned int count) { return count ? fls(count - 1) : -1; }
static inline u8 rol8(u8 byte, unsigned int by) { return byte << by % 8 | byte >> -by % 8; }
static inline u8 ror8(u8 byte, unsigned int by) { return rol8(byte, -by); }
static inline u16 rol16(u16 word, unsigned int by) { return word << by % 16 | word >> -by % 16; }
static inline u16 ror16(u16 word, unsigned int by) { return rol16(word, -by); }
API_END
