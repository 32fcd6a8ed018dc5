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

bool bitmap_equal(const unsigned long *a, const unsigned long *b, unsigned int bits);

static inline bool bitmap_empty(const unsigned long *map, unsigned int bits)
{
	return find_first_bit(map, bits) == bits;
}
API_END
