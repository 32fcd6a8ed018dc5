/* The node by which a timer sits in a tree that is ordered by expiry. */
#pragma once

#include "linux/types.h"

API_BEGIN
struct rb_node {
	unsigned long __rb_parent_color;
	struct rb_node *rb_right, *rb_left;
};

struct timerqueue_node {
	struct rb_node node; /* All zero while the timer is not queued. */
	ktime_t expires;
};

static inline bool timerqueue_node_queued(const struct timerqueue_node *node)
{
	return node->node.__rb_parent_color;
}
API_END
