/* Sets of @bits bits, kept in arrays of longs. The destination may be one of the sources. */
#pragma once

#include "linux/bitops.h"

API_BEGIN
void bitmap_zero(unsigned long *to, unsigned int bits);
void bitmap_fill(unsigned long *to, unsigned int bits);
void bitmap_copy(unsigned long *to, const unsigned long *from, unsigned int bits);
void bitmap_or(unsigned long *to, const unsigned long *a, const unsigned long *b,
	       unsigned int bits);

/* These two say whether the result has any bit set. */
bool bitmap_and(unsigned long *to, const unsigned long *a, const unsigned long *b,
		unsigned int bits);
bool bitmap_andnot(unsigned long *to, const unsigned long *a, const unsigned long *b,
		   unsigned int bits);

void bitmap_xor(unsigned long *to, const unsigned long *a, const unsigned long *b,
		unsigned int bits);
void bitmap_complement(unsigned long *to, const unsigned long *from, unsigned int bits);
/* Left is towards the higher bits. */
void bitmap_shift_left(unsigned long *to, const unsigned long *from, unsigned int by,
		       unsigned int bits);
void bitmap_shift_right(unsigned long *to, const unsigned long *from, unsigned int by,
			unsigned int bits);

void bitmap_set(unsigned long *map, unsigned int start, unsigned int count);
void bitmap_clear(unsigned long *map, unsigned int start, unsigned int count);
/* The start of @count clear bits, with the bits of @align_mask 0; or more than fits if there is
 * none. */
unsigned long bitmap_find_next_zero_area(unsigned long *map, unsigned long bits,
					 unsigned long start, unsigned int count,
					 unsigned long align_mask);

/* Reads a list such as "1,5-7". 0, -EINVAL or -ERANGE. */
int bitmap_parselist(const char *text, unsigned long *to, int bits);

/* With every bit clear, or NULL. */
unsigned long *bitmap_zalloc(unsigned int bits, gfp_t gfp);
void bitmap_free(const unsigned long *map);

unsigned int bitmap_weight(const unsigned long *map, unsigned int bits);
bool bitmap_intersects(const unsigned long *a, const unsigned long *b, unsigned int bits);
/* Whether every bit of @a is in @b. */
bool bitmap_subset(const unsigned long *a, const unsigned long *b, unsigned int bits);
static inline bool bitmap_full(const unsigned long *map, unsigned int bits)
{
	return find_first_zero_bit(map, bits) == bits;
}
bool bitmap_equal(const unsigned long *a, const unsigned long *b, unsigned int bits);

static inline bool bitmap_empty(const unsigned long *map, unsigned int bits)
{
	return find_first_bit(map, bits) == bits;
}

#define bitmap_alloc bitmap_zalloc

/* Bit N is in the same place in an array of any width, since the CPU is little-endian. */
static inline unsigned long bitmap_get_value8(const unsigned long *map, unsigned long start)
{
	return ((const u8 *)map)[start / 8];
}
static inline void bitmap_set_value8(unsigned long *map, unsigned long value, unsigned long start)
{
	((u8 *)map)[start / 8] = value;
}
void bitmap_from_arr32(unsigned long *to, const u32 *from, unsigned int bits);
void bitmap_to_arr32(u32 *to, const unsigned long *from, unsigned int bits);
/* Takes the bits of @mask from @fresh, and the others from @old. */
void bitmap_replace(unsigned long *to, const unsigned long *old, const unsigned long *fresh,
		    const unsigned long *mask, unsigned int bits);

/* Each byte of the map that is not 0, and the bit at which it starts. */
#define for_each_set_clump8(start, clump, map, size)                                \
	for ((start) = 0; ((start) = find_next_bit(map, size, start)) < (size) &&   \
			  ((start) &= ~7, (clump) = bitmap_get_value8(map, start)); \
	     (start) += 8)
API_END
