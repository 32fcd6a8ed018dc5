// Lets Boost.Intrusive's red-black algorithms work on the rb_node that C structs embed.
#pragma once

#include "linux/rbtree_types.h"

namespace drydock {

struct RbNodeTraits {
  using node = rb_node;
  using node_ptr = rb_node*;
  using const_node_ptr = const rb_node*;
  using color = unsigned long;

  static rb_node* get_parent(const rb_node* of) {
    return reinterpret_cast<rb_node*>(of->__rb_parent_color & ~1UL);
  }
  static void set_parent(rb_node* of, rb_node* parent) {
    of->__rb_parent_color = reinterpret_cast<unsigned long>(parent) | get_color(of);
  }
  static color get_color(const rb_node* of) { return of->__rb_parent_color & 1; }
  static void set_color(rb_node* of, color value) {
    of->__rb_parent_color = (of->__rb_parent_color & ~1UL) | value;
  }
  static rb_node* get_left(const rb_node* of) { return of->rb_left; }
  static void set_left(rb_node* of, rb_node* child) { of->rb_left = child; }
  static rb_node* get_right(const rb_node* of) { return of->rb_right; }
  static void set_right(rb_node* of, rb_node* child) { of->rb_right = child; }
  static color red() { return 0; }
  static color black() { return 1; }
};

}  // namespace drydock
