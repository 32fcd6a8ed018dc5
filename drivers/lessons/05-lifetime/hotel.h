/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/kobject.h>
#include <linux/kref.h>

struct room {
	int beds;
	struct kobject kobj;
};

struct guest {
	struct room *room;
	struct kref kref;
};

/* The caller has the first reference to each. NULL on failure. */
struct room *room_open(const char *name, int beds);
struct guest *guest_new(struct room *room);

void room_close(struct room *room);
void guest_get(struct guest *guest);
void guest_put(struct guest *guest);

/* How many have been made and not yet freed. */
extern int rooms_alive, guests_alive;
