// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "notes.h"

struct note *note_new(int priority, const char *text)
{
	size_t size = strlen(text) + 1;
	struct note *note;

#ifdef STARTING_POINT
	note = kmalloc(sizeof(*note), GFP_KERNEL); /* TASK 1 */
#else
	note = kmalloc(struct_size(note, text, size), GFP_KERNEL);
#endif
	if (!note)
		return NULL;
	*note = (struct note){ .priority = priority };
	memcpy(note->text, text, size);
	return note;
}
EXPORT_SYMBOL_GPL(note_new);

void notes_add(struct list_head *notes, struct note *note)
{
#ifdef STARTING_POINT
	list_add_tail(&note->node, notes); /* TASK 2 */
#else
	struct note *other;

	list_for_each_entry(other, notes, node) {
		if (other->priority < note->priority)
			break;
	}
	list_add_tail(&note->node, &other->node);
#endif
}
EXPORT_SYMBOL_GPL(notes_add);

void notes_drop_below(struct list_head *notes, int priority)
{
#ifdef STARTING_POINT
	struct note *note;

	list_for_each_entry(note, notes, node) { /* TASK 3 */
		if (note->priority >= priority)
			continue;
		list_del(&note->node);
		kfree(note);
	}
#else
	struct note *note, *next;

	list_for_each_entry_safe(note, next, notes, node) {
		if (note->priority >= priority)
			continue;
		list_del(&note->node);
		kfree(note);
	}
#endif
}
EXPORT_SYMBOL_GPL(notes_drop_below);

#ifdef STARTING_POINT
#define larger(a, b) ((a) > (b) ? (a) : (b)) /* TASK 4 */
#else
#define larger(a, b)                \
	({                          \
		typeof(a) _a = (a); \
		typeof(b) _b = (b); \
		_a > _b ? _a : _b;  \
	})
#endif

long larger_ticket(long *first, long *second)
{
	return larger((*first)++, (*second)++);
}
EXPORT_SYMBOL_GPL(larger_ticket);

MODULE_DESCRIPTION("Lesson 4: lists");
MODULE_LICENSE("GPL");
