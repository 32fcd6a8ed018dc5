// SPDX-License-Identifier: GPL-2.0-only
#include <linux/string.h>

#include "../../check.h"
#include "../codec.h"

/* A class that the learner's code has never heard of: it numbers the letters. */
static void count_reset(struct codec *codec)
{
	*(char *)codec->priv = '1';
}

static char count_encode(struct codec *codec, char letter)
{
	return (*(char *)codec->priv)++;
}

static const struct codec_ops count_ops = { .reset = count_reset, .encode = count_encode };

static void require_output(struct kunit *test, struct codec *codec, const char *which,
			   const char *right)
{
	char text[] = "lazy cat";

	codec_run(codec, text);
	require(test, !strcmp(text, right), "%s should turn \"lazy cat\" into \"%s\", not \"%s\".",
		which, right, text);
}

static void task_1_each_class_has_its_own_encode(struct kunit *test)
{
	char next = '1';
	struct codec counter = { &count_ops, &next }, shouter = {};

	shout_init(&shouter);
	require_output(test, &shouter, "The shouting codec", "LAZY CAT");
	require_output(test, &counter, "A codec whose encode() counts letters", "12345678");
}

static void task_2_reset_is_optional(struct kunit *test)
{
	char next = 'A';
	struct codec counter = { &count_ops, &next };

	require_output(test, &counter, "A counting codec whose reset() starts it at 1", "12345678");
}

static void task_3_each_cipher_has_its_own_shift(struct kunit *test)
{
	struct codec first = {}, second = {}, shouter = {}, counter = { &count_ops, (char[1]){} };
	int one = 1, thirteen = 13;

	caesar_init(&first, &one);
	caesar_init(&second, &thirteen);
	shout_init(&shouter);
	require_output(test, &first, "The cipher with a shift of 1", "mbaz dbu");
	require_output(test, &second, "The cipher with a shift of 13", "ynml png");
	require_output(test, &shouter, "After them, the shouting codec", "LAZY CAT");
	require_output(test, &counter, "After them, the counting codec", "12345678");
}

LESSON_CHECKS(KUNIT_CASE(task_1_each_class_has_its_own_encode),
	      KUNIT_CASE(task_2_reset_is_optional),
	      KUNIT_CASE(task_3_each_cipher_has_its_own_shift));
