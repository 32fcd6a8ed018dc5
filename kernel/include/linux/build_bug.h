/* Checks that fail the build. */
#pragma once

#include "linux/compiler.h"

#ifndef __cplusplus
#define static_assert(condition, ...) _Static_assert(condition, "" __VA_ARGS__)

/* The condition may be anything that the optimiser can work out, not only a C constant. */
#define __build_bug(condition, message, name)                               \
	({                                                                  \
		extern void name(void) __attribute__((__error__(message))); \
		if (condition)                                              \
			name();                                             \
	})
#define BUILD_BUG_ON_MSG(condition, message) __build_bug(condition, message, __UNIQUE_ID(bug))
#define BUILD_BUG_ON(condition) BUILD_BUG_ON_MSG(condition, "BUILD_BUG_ON(" #condition ") holds")
#define BUILD_BUG_ON_NOT_POWER_OF_2(n) BUILD_BUG_ON(!(n) || ((n) & ((n) - 1)))
#define BUILD_BUG()		       BUILD_BUG_ON_MSG(1, "BUILD_BUG() is reachable")

/* An int of value 0, for use inside constant expressions. */
#define BUILD_BUG_ON_ZERO(condition) (0 * (int)sizeof(char[1 - 2 * !!(condition)]))
#endif
