#pragma once

#include <array>
#include <cstddef>

namespace drydock::soc {

// A hardware queue of fixed depth.
template <class T, size_t kDepth>
class Fifo {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == kDepth; }
  void clear() { size_ = 0; }

  // It must not be empty.
  const T& front() const { return items_[first_]; }
  // False, and the item is lost, if it is full.
  bool push(const T& item) {
    if (full()) return false;
    items_[(first_ + size_++) % kDepth] = item;
    return true;
  }
  // Zeroes if it is empty.
  T pop() {
    if (empty()) return {};
    const size_t taken = first_;
    first_ = (first_ + 1) % kDepth;
    --size_;
    return items_[taken];
  }

 private:
  std::array<T, kDepth> items_{};
  size_t first_ = 0;
  size_t size_ = 0;
};

}  // namespace drydock::soc
