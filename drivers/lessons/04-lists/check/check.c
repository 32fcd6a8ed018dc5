// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>
#include <linux/string.h>

#include "../../check.h"
#include "../notes.h"

static LIST_HEAD(to_do);

static void add(struct kunit *test, int priority, const char *text)
{
	struct note *note = note_new(priority, text);

	require(test, note && !strcmp(note->text, text), "note_new() should keep its text.");
	notes_add(&to_do, note);
}

/* The notes' first letters spell out their order. */
static void require_order(struct kunit *test, const char *right)
{
	char order[8] = "";
	struct note *note;
	int count = 0;

	list_for_each_entry(note, &to_do, node) {
		require(test, count < sizeof(order) - 1, "The list never comes back to its head.");
		order[count++] = note->text[0];
	}
	require(test, !strcmp(order, right), "By first letters, the notes should be %s, not %s.",
		right, order);
}

static void task_1_a_note_has_room_for_its_text(struct kunit *test)
{
	add(test, 1, "buy milk");
}

static void task_2_notes_are_in_order(struct kunit *test)
{
	add(test, 2, "B");
	add(test, 1, "D");
	add(test, 3, "A");
	add(test, 2, "C");
	require_order(test, "ABCD");
}

static void task_3_notes_can_be_dropped(struct kunit *test)
{
	add(test, 9, "A");
	add(test, 2, "B");
	add(test, 1, "C");
	notes_drop_below(&to_do, 5);
	require_order(test, "A");
}

static void task_4_arguments_are_evaluated_once(struct kunit *test)
{
	long first = LONG_MAX - 7, second = 3;
	long ticket = larger_ticket(&first, &second);

	require(test, first == LONG_MAX - 6 && second == 4,
		"Each counter should move on by 1, but they moved by %ld and %ld.",
		first - (LONG_MAX - 7), second - 3);
	require(test, ticket == LONG_MAX - 7, "larger() should work for a long, but gave %ld.",
		ticket);
	add(test, 3, "water the plants");
	add(test, 2, "buy milk");
	add(test, 1, "read lesson 5");
	require_order(test, "wbr");
}

static void __exit free_notes(void)
{
	struct note *note, *next;

	list_for_each_entry_safe(note, next, &to_do, node)
		kfree(note);
}
module_exit(free_notes);

LESSON_CHECKS(KUNIT_CASE(task_1_a_note_has_room_for_its_text),
	      KUNIT_CASE(task_2_notes_are_in_order), KUNIT_CASE(task_3_notes_can_be_dropped),
	      KUNIT_CASE(task_4_arguments_are_evaluated_once));
