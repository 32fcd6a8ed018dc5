/* The structs of a red-black tree, for headers that only embed them. */
#pragma once

#include "linux/types.h"

API_BEGIN
struct rb_node {
	unsigned long __rb_parent_color; /* The low bit is set for black. */
	struct rb_node *rb_right, *rb_left;
};

struct rb_root {
	struct rb_node *rb_node;
};

struct rb_root_cached {
	struct rb_root rb_root;
	struct rb_node *rb_leftmost;
};
API_END

#define RB_ROOT \
	(struct rb_root) { NULL }
#define RB_ROOT_CACHED \
	(struct rb_root_cached) { { NULL }, NULL }
