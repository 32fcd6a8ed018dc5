// Timers in order of expiry: a Boost.Intrusive tree over the rb_node that C structs embed.
#pragma once

#include <boost/intrusive/member_value_traits.hpp>
#include <boost/intrusive/set.hpp>

#include "linux/timerqueue.h"

namespace drydock {

class TimerQueue {
 public:
  timerqueue_node* first() { return tree_.empty() ? nullptr : &*tree_.begin(); }

  // Equal expiries keep the order of adding.
  void add(timerqueue_node& timer) { tree_.insert(timer); }

  // False if it was not queued.
  bool remove(timerqueue_node& timer) {
    if (!timerqueue_node_queued(&timer)) return false;
    tree_.erase(tree_.iterator_to(timer));
    timer.node = {};
    return true;
  }

 private:
  // The colour is the low bit of the parent pointer.
  struct NodeTraits {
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
  struct Earlier {
    bool operator()(const timerqueue_node& a, const timerqueue_node& b) const {
      return a.expires < b.expires;
    }
  };
  using Traits =
      boost::intrusive::member_value_traits<timerqueue_node, NodeTraits, &timerqueue_node::node,
                                            boost::intrusive::normal_link>;

  boost::intrusive::multiset<timerqueue_node, boost::intrusive::value_traits<Traits>,
                             boost::intrusive::compare<Earlier>>
      tree_;
};

}  // namespace drydock
