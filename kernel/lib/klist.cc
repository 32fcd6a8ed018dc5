#include "linux/klist.h"

#include <utility>

#include "kernel/core/entries.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

DECLARE_WAIT_QUEUE_HEAD(node_let_go);

void add_after(list_head& place, klist& list, klist_node& node) {
  node = {.n_klist = &list};
  kref_init(&node.n_ref);
  if (list.get) list.get(&node);
  list_add(&node.n_node, &place);
}

void let_go(klist_node* node) {
  if (!node) return;
  if (!refcount_dec_and_test(&node->n_ref.refcount)) {
    if (node->deleted) wake_up_all(&node_let_go);
    return;
  }
  list_del(&node->n_node);
  const klist& list = *std::exchange(node->n_klist, nullptr);
  if (list.put) list.put(node);
}

klist_node* step(klist_iter& walk, list_head* list_head::* way) {
  list_head* const end = &walk.i_klist->k_list;
  list_head* next = (walk.i_cur ? &walk.i_cur->n_node : end)->*way;
  while (next != end && entry_of<&klist_node::n_node>(next).deleted) next = next->*way;
  klist_node* const left = walk.i_cur;
  klist_iter_init_node(walk.i_klist, &walk,
                       next == end ? nullptr : &entry_of<&klist_node::n_node>(next));
  let_go(left);
  return walk.i_cur;
}

}  // namespace

void klist_init(klist* list, void (*get)(klist_node*), void (*put)(klist_node*)) {
  *list = KLIST_INIT(*list, get, put);
}

void klist_add_head(klist_node* node, klist* list) { add_after(list->k_list, *list, *node); }
void klist_add_tail(klist_node* node, klist* list) { add_after(*list->k_list.prev, *list, *node); }
void klist_add_before(klist_node* node, klist_node* next) {
  add_after(*next->n_node.prev, *next->n_klist, *node);
}
void klist_add_behind(klist_node* node, klist_node* prev) {
  add_after(prev->n_node, *prev->n_klist, *node);
}

void klist_del(klist_node* node) {
  if (!WARN(std::exchange(node->deleted, true), "klist_del() of a node that is deleted"))
    let_go(node);
}

void klist_remove(klist_node* node) {
  // The list's put() may free the node, so this holds it until it can be the last to let go.
  kref_get(&node->n_ref);
  klist_del(node);
  wait_until(node_let_go, [node] { return kref_read(&node->n_ref) == 1; });
  let_go(node);
}

void klist_iter_init_node(klist* list, klist_iter* walk, klist_node* node) {
  *walk = {list, node && kref_get_unless_zero(&node->n_ref) ? node : nullptr};
}

klist_node* klist_next(klist_iter* walk) { return step(*walk, &list_head::next); }
klist_node* klist_prev(klist_iter* walk) { return step(*walk, &list_head::prev); }
void klist_iter_exit(klist_iter* walk) { let_go(std::exchange(walk->i_cur, nullptr)); }

}  // namespace drydock
