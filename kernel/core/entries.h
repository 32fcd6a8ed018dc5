// Range-for over a list_head list, so that C and C++ walk the same nodes:
//
//   for (device& child : entries<&device::child_node>(parent.children))
//
// The body may remove the current entry.
#pragma once

#include <boost/intrusive/parent_from_member.hpp>

#include "linux/list.h"

namespace drydock {

template <auto kNode>
auto& entry_of(list_head* node) {
  return *boost::intrusive::get_parent_from_member(node, kNode);
}

template <auto kNode>
class EntryRange {
 public:
  class Iterator {
   public:
    explicit Iterator(list_head* node) : node_(node), ahead_(node->next) {}
    auto& operator*() const { return entry_of<kNode>(node_); }
    void operator++() { *this = Iterator(ahead_); }
    bool operator!=(const list_head* end) const { return node_ != end; }

   private:
    list_head* node_;
    list_head* ahead_;
  };

  explicit EntryRange(const list_head& head) : head_(head) {}
  Iterator begin() const { return Iterator(head_.next); }
  const list_head* end() const { return &head_; }

 private:
  const list_head& head_;
};

template <auto kNode>
EntryRange<kNode> entries(const list_head& head) {
  return EntryRange<kNode>(head);
}

}  // namespace drydock
