/* A list from which a node may be deleted while a walk stands on it. */
#pragma once
#include "linux/kref.h"
#include "linux/list.h"

API_BEGIN
struct klist_node {
	struct klist *n_klist; /* NULL once it is off the list. */
	struct list_head n_node;
	struct kref n_ref;
	bool deleted;
};

/* The two callbacks, which may be NULL, are told as a node comes on and goes off. */
struct klist {
	struct list_head k_list;
	void (*get)(struct klist_node *node);
	void (*put)(struct klist_node *node);
};

struct klist_iter {
	struct klist *i_klist;
	struct klist_node *i_cur;
};

#define KLIST_INIT(name, get, put)   { LIST_HEAD_INIT((name).k_list), get, put }
#define DEFINE_KLIST(name, get, put) struct klist name = KLIST_INIT(name, get, put)
void klist_init(struct klist *list, void (*get)(struct klist_node *),
		void (*put)(struct klist_node *));

void klist_add_head(struct klist_node *node, struct klist *list);
void klist_add_tail(struct klist_node *node, struct klist *list);
void klist_add_before(struct klist_node *node, struct klist_node *next);
void klist_add_behind(struct klist_node *node, struct klist_node *prev);

/* The node goes off when no walk stands on it. klist_remove() sleeps until then. */
void klist_del(struct klist_node *node);
void klist_remove(struct klist_node *node);
static inline int klist_node_attached(struct klist_node *node) { return node->n_klist != NULL; }

/* A walk starts after @node. One that is left before it gives NULL needs klist_iter_exit(). */
void klist_iter_init_node(struct klist *list, struct klist_iter *walk, struct klist_node *node);
#define klist_iter_init(list, walk) klist_iter_init_node(list, walk, NULL)
struct klist_node *klist_next(struct klist_iter *walk);
struct klist_node *klist_prev(struct klist_iter *walk);
void klist_iter_exit(struct klist_iter *walk);
API_END
