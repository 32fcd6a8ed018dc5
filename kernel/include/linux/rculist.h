/* Lists that readers may walk under rcu_read_lock() while an updater changes them. */
#pragma once

#include "linux/hlist.h"
#include "linux/rcupdate.h"

#define list_add_rcu	   list_add
#define list_add_tail_rcu  list_add_tail
#define hlist_add_head_rcu hlist_add_head

API_BEGIN
/* These leave the forward link, since a reader may be standing on the node. */
static inline void list_del_rcu(struct list_head *node)
{
	__list_join(node->prev, node->next);
	node->prev = LIST_POISON2;
}

static inline void list_replace_rcu(struct list_head *old, struct list_head *node)
{
	list_add_tail(node, old);
	list_del_rcu(old);
}

static inline void hlist_del_rcu(struct hlist_node *node)
{
	__hlist_del(node);
	node->pprev = (struct hlist_node **)LIST_POISON2;
}
API_END

#define list_first_or_null_rcu				 list_first_entry_or_null
#define list_for_each_entry_rcu(pos, head, member, ...)	 list_for_each_entry(pos, head, member)
#define hlist_for_each_entry_rcu(pos, head, member, ...) hlist_for_each_entry(pos, head, member)
