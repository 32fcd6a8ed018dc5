/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/list.h>

struct note {
	int priority;
	struct list_head node;
	char text[];
};

struct note *note_new(int priority, const char *text); /* NULL if there is no memory. */
void notes_add(struct list_head *notes, struct note *note);
void notes_drop_below(struct list_head *notes, int priority);

/* Each counter gives out a ticket. Returns the larger. */
long larger_ticket(long *first, long *second);
