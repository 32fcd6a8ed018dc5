// SPDX-License-Identifier: GPL-2.0-only
#include "../../check.h"

/* A weak reference is NULL if nothing defines it, so this module loads either way. */
int greeter_greet(const char *whom) __weak;

static void task_4_greet_is_exported(struct kunit *test)
{
	require(test, greeter_greet,
		"Another module cannot link to greeter_greet(): it is not exported.");
	require(test, greeter_greet("visitor") == 2, "That should have been the second greeting.");
}

LESSON_CHECKS(KUNIT_CASE(task_4_greet_is_exported));
