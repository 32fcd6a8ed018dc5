/* The number of elements in an array. It refuses a pointer. */
#pragma once

#include "linux/build_bug.h"

#define ARRAY_SIZE(array) \
	(sizeof(array) / sizeof(*(array)) + BUILD_BUG_ON_ZERO(__same_type(array, &*(array))))
