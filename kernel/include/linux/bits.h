/* Single bits and masks. */
#pragma once

#include "linux/types.h"

#define UL(value)  value##UL
#define ULL(value) value##ULL

#define BIT(bit)	    (1UL << (bit))
#define BIT_ULL(bit)	    (1ULL << (bit))
#define BITS_PER_TYPE(type) (BITS_PER_BYTE * sizeof(type))

/* Where a bit lies in an array of longs. */
#define BIT_WORD(bit) ((bit) / BITS_PER_LONG)
#define BIT_MASK(bit) BIT((bit) % BITS_PER_LONG)

/* Bits @high down to @low, inclusive. */
#define GENMASK(high, low)     ((2UL << (high)) - (1UL << (low)))
#define GENMASK_ULL(high, low) ((2ULL << (high)) - (1ULL << (low)))
