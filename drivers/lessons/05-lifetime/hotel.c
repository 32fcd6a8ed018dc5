// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>
#include <linux/slab.h>

#include "hotel.h"

int rooms_alive, guests_alive;
EXPORT_SYMBOL_GPL(rooms_alive);
EXPORT_SYMBOL_GPL(guests_alive);

static void room_free(struct room *room)
{
	rooms_alive--;
	kfree(room);
}

static void room_release(struct kobject *kobj)
{
#ifdef STARTING_POINT
	/* TASK 2 */
#else
	room_free(container_of(kobj, struct room, kobj));
#endif
}

static const struct kobj_type room_type = {
	.release = room_release,
};

struct room *room_open(const char *name, int beds)
{
	struct room *room = kzalloc(sizeof(*room), GFP_KERNEL);

	if (!room)
		return NULL;
	rooms_alive++;
	room->beds = beds;
	if (kobject_init_and_add(&room->kobj, &room_type, kernel_kobj, "%s", name)) {
		kobject_put(&room->kobj);
		return NULL;
	}
	return room;
}
EXPORT_SYMBOL_GPL(room_open);

void room_close(struct room *room)
{
#ifdef STARTING_POINT
	kobject_del(&room->kobj); /* TASK 2 */
	room_free(room);
#else
	kobject_put(&room->kobj);
#endif
}
EXPORT_SYMBOL_GPL(room_close);

struct guest *guest_new(struct room *room)
{
	struct guest *guest = kmalloc(sizeof(*guest), GFP_KERNEL);

	if (!guest)
		return NULL;
	guests_alive++;
	kref_init(&guest->kref);
	guest->room = room;
#ifdef STARTING_POINT
	/* TASK 3 */
#else
	kobject_get(&room->kobj);
#endif
	return guest;
}
EXPORT_SYMBOL_GPL(guest_new);

static void guest_release(struct kref *kref)
{
	struct guest *guest = container_of(kref, struct guest, kref);

#ifdef STARTING_POINT
	/* TASK 3 */
#else
	kobject_put(&guest->room->kobj);
#endif
	guests_alive--;
	kfree(guest);
}

void guest_get(struct guest *guest)
{
	kref_get(&guest->kref);
}
EXPORT_SYMBOL_GPL(guest_get);

void guest_put(struct guest *guest)
{
#ifdef STARTING_POINT
	guest_release(&guest->kref); /* TASK 1 */
#else
	kref_put(&guest->kref, guest_release);
#endif
}
EXPORT_SYMBOL_GPL(guest_put);

MODULE_DESCRIPTION("Lesson 5: lifetime");
MODULE_LICENSE("GPL");
