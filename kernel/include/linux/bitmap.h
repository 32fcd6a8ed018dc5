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
API_END
