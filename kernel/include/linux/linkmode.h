/* Sets of link modes. These are linux/bitmap.h's operations with the size filled in. */
#pragma once

#include "linux/ethtool.h"

API_BEGIN
static inline void linkmode_set_bit_array(const int *list, int count, unsigned long *modes)
{
	while (count--)
		__set_bit(list[count], modes);
}
API_END

#define linkmode_set_bit	  __set_bit
#define linkmode_clear_bit	  __clear_bit
#define linkmode_mod_bit	  __assign_bit
#define linkmode_test_bit	  test_bit
#define linkmode_zero(to)	  bitmap_zero(to, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_copy(to, from)	  bitmap_copy(to, from, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_and(to, a, b)	  bitmap_and(to, a, b, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_andnot(to, a, b) bitmap_andnot(to, a, b, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_or(to, a, b)	  bitmap_or(to, a, b, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_equal(a, b)	  bitmap_equal(a, b, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_fill(to)	  bitmap_fill(to, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_subset(a, b)	  bitmap_subset(a, b, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_intersects(a, b) bitmap_intersects(a, b, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define linkmode_empty(modes)	  bitmap_empty(modes, __ETHTOOL_LINK_MODE_MASK_NBITS)
