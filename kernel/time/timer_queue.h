// Timers in order of expiry: a Boost.Intrusive tree over the rb_node that C structs embed.
#pragma once

#include <boost/intrusive/member_value_traits.hpp>
#include <boost/intrusive/set.hpp>

#include "kernel/lib/rb_node_traits.h"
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
  struct Earlier {
    bool operator()(const timerqueue_node& a, const timerqueue_node& b) const {
      return a.expires < b.expires;
    }
  };
  using Traits =
      boost::intrusive::member_value_traits<timerqueue_node, RbNodeTraits, &timerqueue_node::node,
                                            boost::intrusive::normal_link>;

  boost::intrusive::multiset<timerqueue_node, boost::intrusive::value_traits<Traits>,
                             boost::intrusive::compare<Earlier>>
      tree_;
};

}  // namespace drydock
