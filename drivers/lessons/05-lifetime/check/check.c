// SPDX-License-Identifier: GPL-2.0-only
#include "../../check.h"
#include "../hotel.h"

/* These stay until the module goes, so that each test adds one room and one guest at most. */
static struct room *lobby;
static struct guest *porter, *cook;

static void task_1_a_guest_lives_until_the_last_put(struct kunit *test)
{
	int before = guests_alive;
	struct guest *guest = guest_new(lobby);

	guest_get(guest);
	guest_put(guest);
	require(test, guests_alive == before + 1,
		"A guest had two references, and was freed when only one was put.");
	guest_put(guest);
	require(test, guests_alive == before, "A guest was not freed by its last put.");
}

static void task_2_a_room_lives_until_the_last_put(struct kunit *test)
{
	int before = rooms_alive;
	struct room *room = room_open("attic", 1);

	kobject_get(&room->kobj);
	room_close(room);
	require(test, rooms_alive == before + 1,
		"A room was freed by room_close() while its kobject was still held.");
	kobject_put(&room->kobj);
	require(test, rooms_alive == before, "A room was not freed by its kobject's last put.");
}

static void task_3_a_guest_holds_its_room(struct kunit *test)
{
	int before = rooms_alive;
	struct room *room = room_open("attic", 1);
	struct guest *guest = guest_new(room);

	room_close(room);
	require(test, rooms_alive == before + 1, "A room was freed while a guest pointed to it.");
	guest_put(guest);
	require(test, rooms_alive == before, "A closed room was not freed with its last guest.");
}

static int __init open_lobby(void)
{
	lobby = room_open("lobby", 0);
	porter = guest_new(lobby);
	cook = guest_new(lobby);
	return 0;
}
module_init(open_lobby);

static void __exit close_lobby(void)
{
	guest_put(cook);
	guest_put(porter);
	room_close(lobby);
}
module_exit(close_lobby);

LESSON_CHECKS(KUNIT_CASE(task_1_a_guest_lives_until_the_last_put),
	      KUNIT_CASE(task_2_a_room_lives_until_the_last_put),
	      KUNIT_CASE(task_3_a_guest_holds_its_room));
