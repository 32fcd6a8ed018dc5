#include "linux/rbtree.h"

#include <boost/intrusive/rbtree_algorithms.hpp>

#include "kernel/lib/rb_node_traits.h"

namespace drydock {
namespace {

using Algorithms = boost::intrusive::rbtree_algorithms<RbNodeTraits>;
using Side = rb_node* rb_node::*;

// Boost wants a header node above the root, where Linux has none. This lends it one.
class Header : public rb_node {
 public:
  explicit Header(rb_root& root) : rb_node{}, root_(root) {
    RbNodeTraits::set_parent(this, root.rb_node);
    if (root.rb_node) RbNodeTraits::set_parent(root.rb_node, this);
  }
  Header(const Header&) = delete;
  Header& operator=(const Header&) = delete;
  ~Header() {
    root_.rb_node = RbNodeTraits::get_parent(this);
    if (root_.rb_node) RbNodeTraits::set_parent(root_.rb_node, nullptr);
  }

 private:
  rb_root& root_;
};

rb_node* farthest(rb_node* node, Side side) {
  while (node && node->*side) node = node->*side;
  return node;
}

rb_node* neighbour(const rb_node* node, Side towards, Side away) {
  if (RB_EMPTY_NODE(node)) return nullptr;
  if (node->*towards) return farthest(node->*towards, away);
  while (rb_parent(node) && rb_parent(node)->*towards == node) node = rb_parent(node);
  return rb_parent(node);
}

rb_node* first_leaf(rb_node* node) {
  while (node && (node->rb_left || node->rb_right))
    node = node->rb_left ? node->rb_left : node->rb_right;
  return node;
}

}  // namespace

void rb_insert_color(rb_node* node, rb_root* root) {
  Header header(*root);
  Algorithms::insert_commit_data place;
  place.node = rb_parent(node);
  place.link_left = place.node->rb_left == node;
  Algorithms::insert_unique_commit(&header, node, place);
}

void rb_erase(rb_node* node, rb_root* root) {
  Header header(*root);
  Algorithms::erase(&header, node);
}

void rb_replace_node(rb_node* old, rb_node* node, rb_root* root) {
  *node = {};
  Header header(*root);
  Algorithms::replace_node(old, &header, node);
}

void rb_add(rb_node* node, rb_root* root, bool (*less)(rb_node*, const rb_node*)) {
  rb_node* parent = nullptr;
  rb_node** link = &root->rb_node;
  for (; *link; link = less(node, parent) ? &parent->rb_left : &parent->rb_right) parent = *link;
  rb_link_node(node, parent, link);
  rb_insert_color(node, root);
}

rb_node* rb_find(const void* key, const rb_root* root,
                 int (*compare)(const void*, const rb_node*)) {
  rb_node* node = root->rb_node;
  for (int order = 0; node && (order = compare(key, node));)
    node = order < 0 ? node->rb_left : node->rb_right;
  return node;
}

rb_node* rb_first(const rb_root* root) { return farthest(root->rb_node, &rb_node::rb_left); }
rb_node* rb_last(const rb_root* root) { return farthest(root->rb_node, &rb_node::rb_right); }
rb_node* rb_next(const rb_node* node) {
  return neighbour(node, &rb_node::rb_right, &rb_node::rb_left);
}
rb_node* rb_prev(const rb_node* node) {
  return neighbour(node, &rb_node::rb_left, &rb_node::rb_right);
}

rb_node* rb_first_postorder(const rb_root* root) { return first_leaf(root->rb_node); }

rb_node* rb_next_postorder(const rb_node* node) {
  rb_node* parent = node ? rb_parent(node) : nullptr;
  return parent && parent->rb_right && parent->rb_right != node ? first_leaf(parent->rb_right)
                                                                : parent;
}

void rb_insert_color_cached(rb_node* node, rb_root_cached* root, bool leftmost) {
  rb_insert_color(node, &root->rb_root);
  if (leftmost) root->rb_leftmost = node;
}

void rb_erase_cached(rb_node* node, rb_root_cached* root) {
  if (node == root->rb_leftmost) root->rb_leftmost = rb_next(node);
  rb_erase(node, &root->rb_root);
}

}  // namespace drydock
