/* SPDX-License-Identifier: GPL-2.0-only */
/* For the KUnit suites that check lessons. A failure is a sentence for the learner. */
#pragma once

#include <kunit/test.h>
#include <linux/module.h>

#define require(test, condition, ...)                            \
	do {                                                     \
		if (!(condition))                                \
			KUNIT_FAIL_AND_ABORT(test, __VA_ARGS__); \
	} while (0)

#define LESSON_CHECKS(...)                                                            \
	static struct kunit_case checks[] = { __VA_ARGS__, {} };                      \
	static struct kunit_suite suite = { .name = "lesson", .test_cases = checks }; \
	kunit_test_suite(suite);                                                      \
	MODULE_DESCRIPTION("Checks a lesson");                                        \
	MODULE_LICENSE("GPL")
