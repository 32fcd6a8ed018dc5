/* The node by which a timer sits in a tree that is ordered by expiry. */
#pragma once

#include "linux/rbtree_types.h"

API_BEGIN
struct timerqueue_node {
	struct rb_node node; /* All zero while the timer is not queued. */
	ktime_t expires;
};

static inline bool timerqueue_node_queued(const struct timerqueue_node *node)
{
	return node->node.__rb_parent_color;
}
API_END
