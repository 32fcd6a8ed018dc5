/* Lists whose head is one pointer, for hash tables. linux/list.h includes this. */
#pragma once

#include "linux/list.h"

#define HLIST_HEAD_INIT	      { NULL }
#define HLIST_HEAD(name)      struct hlist_head name = HLIST_HEAD_INIT
#define INIT_HLIST_HEAD(head) ((head)->first = NULL)

API_BEGIN
static inline void INIT_HLIST_NODE(struct hlist_node *node)
{
	*node = (struct hlist_node){ NULL, NULL };
}
static inline bool hlist_empty(const struct hlist_head *head) { return !head->first; }
static inline bool hlist_unhashed(const struct hlist_node *node) { return !node->pprev; }

/* Makes @link lead to @node, which may be NULL. */
static inline void __hlist_point(struct hlist_node **link, struct hlist_node *node)
{
	*link = node;
	if (node)
		node->pprev = link;
}

static inline void __hlist_insert(struct hlist_node *node, struct hlist_node **link)
{
	__hlist_point(&node->next, *link);
	__hlist_point(link, node);
}

static inline void hlist_add_head(struct hlist_node *node, struct hlist_head *head)
{
	__hlist_insert(node, &head->first);
}
static inline void hlist_add_before(struct hlist_node *node, struct hlist_node *next)
{
	__hlist_insert(node, next->pprev);
}
static inline void hlist_add_behind(struct hlist_node *node, struct hlist_node *prev)
{
	__hlist_insert(node, &prev->next);
}
static inline void __hlist_del(struct hlist_node *node) { __hlist_point(node->pprev, node->next); }

static inline void hlist_del(struct hlist_node *node)
{
	__hlist_del(node);
	*node = (struct hlist_node){ (struct hlist_node *)LIST_POISON1,
				     (struct hlist_node **)LIST_POISON2 };
}

/* Takes a node that is on no list too. */
static inline void hlist_del_init(struct hlist_node *node)
{
	if (node->pprev)
		__hlist_del(node);
	INIT_HLIST_NODE(node);
}
/* Makes a node seem to be on a list, so that hlist_del() can take it. */
static inline void hlist_add_fake(struct hlist_node *node) { node->pprev = &node->next; }
static inline bool hlist_fake(const struct hlist_node *node) { return node->pprev == &node->next; }

static inline bool hlist_is_singular_node(const struct hlist_node *node,
					  const struct hlist_head *head)
{
	return head->first == node && !node->next;
}

/* What @to held is lost. */
static inline void hlist_move_list(struct hlist_head *from, struct hlist_head *to)
{
	__hlist_point(&to->first, from->first);
	INIT_HLIST_HEAD(from);
}
API_END

#define hlist_unhashed_lockless hlist_unhashed
#define hlist_for_each_safe(pos, ahead, head) \
	for ((pos) = (head)->first; (pos) && ((ahead) = (pos)->next, 1); (pos) = (ahead))
#define __hlist_next_entry(pos, member) \
	hlist_entry_safe((pos)->member.next, __typeof__(*(pos)), member)
#define hlist_for_each_entry_from(pos, member) \
	for (; (pos); (pos) = __hlist_next_entry(pos, member))
#define hlist_for_each_entry_continue(pos, member) while (((pos) = __hlist_next_entry(pos, member)))

#define hlist_entry			     container_of
#define hlist_entry_safe(node, type, member) ((node) ? hlist_entry(node, type, member) : NULL)
#define hlist_for_each(pos, head)	     for ((pos) = (head)->first; (pos); (pos) = (pos)->next)
#define hlist_for_each_entry(pos, head, member)                                          \
	for ((pos) = hlist_entry_safe((head)->first, __typeof__(*(pos)), member); (pos); \
	     (pos) = __hlist_next_entry(pos, member))
/* @ahead is a struct hlist_node *. */
#define hlist_for_each_entry_safe(pos, ahead, head, member)                   \
	for ((ahead) = (head)->first;                                         \
	     ((pos) = hlist_entry_safe(ahead, __typeof__(*(pos)), member)) && \
	     ((ahead) = (ahead)->next, 1);)
