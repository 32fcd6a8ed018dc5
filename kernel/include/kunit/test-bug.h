/* For a driver's own code, which may be running under a test. */
#pragma once
#include "kunit/assert.h"

API_BEGIN
/* NULL unless this task is running a case. */
struct kunit *kunit_get_current_test(void);
API_END

#define kunit_fail_current_test(...)                                                          \
	({                                                                                    \
		if (kunit_get_current_test())                                                 \
			__kunit_check(kunit_get_current_test(), false, false, , __VA_ARGS__); \
	})
