/* The index of the nearest entry of a sorted table. Of two that are as near, it gives the first. */
#pragma once

#include "linux/math.h"

#define find_closest(wanted, table, count)                                \
	({                                                                \
		long long __wanted = (wanted);                            \
		long __best = 0;                                          \
		for (long __each = 1; __each < (long)(count); __each++) { \
			if (abs((long long)(table)[__each] - __wanted) <  \
			    abs((long long)(table)[__best] - __wanted))   \
				__best = __each;                          \
		}                                                         \
		__best;                                                   \
	})
#define find_closest_descending find_closest
