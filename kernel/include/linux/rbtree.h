/*
 * Red-black trees. The user searches and links, so comparisons need no callback; the kernel then
 * rebalances. To insert: walk down to an empty link, rb_link_node(), rb_insert_color().
 */
#pragma once

#include "linux/container_of.h"
#include "linux/rbtree_types.h"

#define rb_entry(node, type, member) container_of(node, type, member)
#define rb_entry_safe(node, type, member)                       \
	({                                                      \
		struct rb_node *__node = (node);                \
		__node ? rb_entry(__node, type, member) : NULL; \
	})
#define rb_parent(node) ((struct rb_node *)((node)->__rb_parent_color & ~3UL))

#define RB_EMPTY_ROOT(root) (!(root)->rb_node)
/* A node can be marked as being in no tree. */
#define RB_CLEAR_NODE(node) ((node)->__rb_parent_color = (unsigned long)(node))
#define RB_EMPTY_NODE(node) ((node)->__rb_parent_color == (unsigned long)(node))

API_BEGIN
static inline void rb_link_node(struct rb_node *node, struct rb_node *parent, struct rb_node **link)
{
	*node = (struct rb_node){ (unsigned long)parent, NULL, NULL };
	*link = node;
}

void rb_insert_color(struct rb_node *node, struct rb_root *root);
void rb_erase(struct rb_node *node, struct rb_root *root);
/* @node must sort where @old does. */
void rb_replace_node(struct rb_node *old, struct rb_node *node, struct rb_root *root);

/* Searching and inserting with a callback. An equal node goes after those that are there. */
void rb_add(struct rb_node *node, struct rb_root *root,
	    bool (*less)(struct rb_node *a, const struct rb_node *b));
struct rb_node *rb_find(const void *key, const struct rb_root *root,
			int (*compare)(const void *key, const struct rb_node *node));

/* In order. Each gives NULL past the end. */
struct rb_node *rb_first(const struct rb_root *root);
struct rb_node *rb_last(const struct rb_root *root);
struct rb_node *rb_next(const struct rb_node *node);
struct rb_node *rb_prev(const struct rb_node *node);

/* Children before their parents, which is the order in which to free a whole tree. */
struct rb_node *rb_first_postorder(const struct rb_root *root);
struct rb_node *rb_next_postorder(const struct rb_node *node);

/* A tree that remembers its first node. @leftmost says whether the search only ever went left. */
void rb_insert_color_cached(struct rb_node *node, struct rb_root_cached *root, bool leftmost);
void rb_erase_cached(struct rb_node *node, struct rb_root_cached *root);
#define rb_first_cached(root) ((root)->rb_leftmost)
API_END

#define rbtree_postorder_for_each_entry_safe(pos, ahead, root, member)                    \
	for ((pos) = rb_entry_safe(rb_first_postorder(root), __typeof__(*(pos)), member); \
	     (pos) && ((ahead) = rb_entry_safe(rb_next_postorder(&(pos)->member),         \
					       __typeof__(*(pos)), member),               \
		      1);                                                                 \
	     (pos) = (ahead))
