/* Circular doubly linked lists whose nodes live inside the entries. The head is a node too. */
#pragma once

#include "linux/container_of.h"

#define LIST_HEAD_INIT(name) { &(name), &(name) }
#define LIST_HEAD(name)	     struct list_head name = LIST_HEAD_INIT(name)

/* What list_del() leaves behind, so that using a deleted node faults. */
#define LIST_POISON1 ((struct list_head *)0x100)
#define LIST_POISON2 ((struct list_head *)0x122)

API_BEGIN
static inline void __list_join(struct list_head *left, struct list_head *right)
{
	left->next = right;
	right->prev = left;
}

static inline void INIT_LIST_HEAD(struct list_head *head) { __list_join(head, head); }
static inline bool list_empty(const struct list_head *head) { return head->next == head; }

static inline bool list_is_head(const struct list_head *node, const struct list_head *head)
{
	return node == head;
}

static inline bool list_is_first(const struct list_head *node, const struct list_head *head)
{
	return head->next == node;
}

static inline bool list_is_last(const struct list_head *node, const struct list_head *head)
{
	return head->prev == node;
}

static inline bool list_is_singular(const struct list_head *head)
{
	return !list_empty(head) && list_is_last(head->next, head);
}

/* Inserts @node just after or just before @head. */
static inline void list_add(struct list_head *node, struct list_head *head)
{
	__list_join(node, head->next);
	__list_join(head, node);
}

static inline void list_add_tail(struct list_head *node, struct list_head *head)
{
	list_add(node, head->prev);
}

/* Unlinks @node and makes it an empty list, so list_empty(node) tells that it is on none. */
static inline void list_del_init(struct list_head *node)
{
	__list_join(node->prev, node->next);
	INIT_LIST_HEAD(node);
}

static inline void list_del(struct list_head *node)
{
	__list_join(node->prev, node->next);
	*node = (struct list_head){ LIST_POISON1, LIST_POISON2 };
}

static inline void list_move(struct list_head *node, struct list_head *head)
{
	list_del_init(node);
	list_add(node, head);
}

static inline void list_move_tail(struct list_head *node, struct list_head *head)
{
	list_del_init(node);
	list_add_tail(node, head);
}

/* Puts @node where @old is. The _init form leaves @old an empty list. */
static inline void list_replace(struct list_head *old, struct list_head *node)
{
	__list_join(node, old->next);
	__list_join(old->prev, node);
}

static inline void list_replace_init(struct list_head *old, struct list_head *node)
{
	list_add_tail(node, old);
	list_del_init(old);
}

/* Moves the first entry to the end. */
static inline void list_rotate_left(struct list_head *head)
{
	if (!list_empty(head))
		list_move_tail(head->next, head);
}

/* Makes @node the first entry, and keeps the order round the ring. */
static inline void list_rotate_to_front(struct list_head *node, struct list_head *head)
{
	list_del_init(head);
	list_add_tail(head, node);
}

/* Exchanges the places of two nodes, which may be neighbours. */
static inline void list_swap(struct list_head *a, struct list_head *b)
{
	struct list_head *before_b = b->prev == a ? b : b->prev;

	list_move(b, a);
	list_move(a, before_b);
}

/* Moves the entries from @first to @last to the end of @head. */
static inline void list_bulk_move_tail(struct list_head *head, struct list_head *first,
				       struct list_head *last)
{
	__list_join(first->prev, last->next);
	__list_join(head->prev, first);
	__list_join(last, head);
}

/* Makes @list hold the entries of @head that come before @entry, or up to and with it. */
static inline void list_cut_before(struct list_head *list, struct list_head *head,
				   struct list_head *entry)
{
	INIT_LIST_HEAD(list);
	if (head->next != entry)
		list_bulk_move_tail(list, head->next, entry->prev);
}

static inline void list_cut_position(struct list_head *list, struct list_head *head,
				     struct list_head *entry)
{
	list_cut_before(list, head, entry->next);
}

static inline size_t list_count_nodes(const struct list_head *head)
{
	size_t count = 0;

	for (const struct list_head *node = head->next; node != head; node = node->next)
		count++;
	return count;
}

/* Moves all of @list to the front or back of @head. The _init forms leave @list usable. */
static inline void list_splice(const struct list_head *list, struct list_head *head)
{
	if (list_empty(list))
		return;
	__list_join(list->prev, head->next);
	__list_join(head, list->next);
}

static inline void list_splice_tail(const struct list_head *list, struct list_head *head)
{
	list_splice(list, head->prev);
}

static inline void list_splice_init(struct list_head *list, struct list_head *head)
{
	list_splice(list, head);
	INIT_LIST_HEAD(list);
}

static inline void list_splice_tail_init(struct list_head *list, struct list_head *head)
{
	list_splice_init(list, head->prev);
}
API_END

/* With one CPU, nothing can come between the halves of a change. */
#define list_empty_careful    list_empty
#define list_del_init_careful list_del_init

#define list_entry(node, type, member)	     container_of(node, type, member)
#define list_first_entry(head, type, member) list_entry((head)->next, type, member)
#define list_last_entry(head, type, member)  list_entry((head)->prev, type, member)
#define list_first_entry_or_null(head, type, member) \
	(list_empty(head) ? NULL : list_first_entry(head, type, member))
#define list_next_entry(pos, member) list_first_entry(&(pos)->member, __typeof__(*(pos)), member)
#define list_prev_entry(pos, member) list_last_entry(&(pos)->member, __typeof__(*(pos)), member)
#define list_entry_is_head(pos, head, member) (&(pos)->member == (head))

/* Walks over the nodes. In the _safe forms, the body may remove the current one. */
#define list_for_each(pos, head) for ((pos) = (head)->next; (pos) != (head); (pos) = (pos)->next)
#define list_for_each_prev(pos, head) \
	for ((pos) = (head)->prev; (pos) != (head); (pos) = (pos)->prev)
#define list_for_each_safe(pos, ahead, head) \
	for ((pos) = (head)->next; (ahead) = (pos)->next, (pos) != (head); (pos) = (ahead))

#define list_for_each_prev_safe(pos, ahead, head) \
	for ((pos) = (head)->prev; (ahead) = (pos)->prev, (pos) != (head); (pos) = (ahead))

/* Walks over the entries that hold the nodes. */
#define __list_walk(pos, head, member, way)                               \
	for ((pos) = list_entry((head)->way, __typeof__(*(pos)), member); \
	     &(pos)->member != (head); (pos) = list_##way##_entry(pos, member))
#define __list_walk_safe(pos, ahead, head, member, way)                   \
	for ((pos) = list_entry((head)->way, __typeof__(*(pos)), member); \
	     (ahead) = list_##way##_entry(pos, member), &(pos)->member != (head); (pos) = (ahead))

#define list_for_each_entry(pos, head, member)	       __list_walk(pos, head, member, next)
#define list_for_each_entry_reverse(pos, head, member) __list_walk(pos, head, member, prev)
#define list_for_each_entry_safe(pos, ahead, head, member) \
	__list_walk_safe(pos, ahead, head, member, next)
#define list_for_each_entry_safe_reverse(pos, ahead, head, member) \
	__list_walk_safe(pos, ahead, head, member, prev)

/* These go on from @pos: the _from forms with it, and the _continue forms after it. */
#define __list_walk_on(pos, head, member, way) \
	for (; &(pos)->member != (head); (pos) = list_##way##_entry(pos, member))
#define list_for_each_entry_from(pos, head, member)	    __list_walk_on(pos, head, member, next)
#define list_for_each_entry_from_reverse(pos, head, member) __list_walk_on(pos, head, member, prev)
#define list_for_each_entry_continue(pos, head, member) \
	for (; (pos) = list_next_entry(pos, member), &(pos)->member != (head);)
#define list_for_each_entry_continue_reverse(pos, head, member) \
	for (; (pos) = list_prev_entry(pos, member), &(pos)->member != (head);)

#include "linux/hlist.h"
