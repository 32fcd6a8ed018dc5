// Spares nearly every free a search, by knowing which pages have never held a certain kind of
// thing.
#pragma once

#include <bitset>
#include <cstdint>

#include "soc/dram.h"

namespace drydock {

class PageFilter {
 public:
  void add(const void* object) { pages_[bit_of(object)] = true; }
  bool may_hold(const void* start, size_t size) const {
    return size > soc::Dram::kPage || pages_[bit_of(start)] ||
           pages_[bit_of(static_cast<const char*>(start) + size - 1)];
  }

 private:
  static constexpr size_t kBits = 1 << 14;

  static size_t bit_of(const void* address) {
    return reinterpret_cast<uintptr_t>(address) / soc::Dram::kPage % kBits;
  }

  std::bitset<kBits> pages_;
};

}  // namespace drydock
