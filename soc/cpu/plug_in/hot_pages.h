// dynarmic has one table for reads and writes, so a read-only page cannot be in it, and each read
// of one is a slow call. A core that need not be precise replaces a page that is read often, such
// as a hash's constants, by a writable copy until it next stops. A store to it is found then.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "soc/cpu/core.h"

namespace drydock::soc::arm {

class HotPages {
 public:
  // Counts a slow read. True now and then for a page that has many.
  bool count(size_t number) {
    Counter& counter = counters_[number % counters_.size()];
    if (counter.number != number) counter = {number};
    return ++counter.reads % kHot == 0 && copies_.size() < kMostCopies;
  }

  // Points `entry` at a copy of `page`.
  void replace(size_t number, const uint8_t* page, uint8_t*& entry) {
    Copy& copy = copies_.emplace_back(Copy{number, &entry});
    std::copy_n(page, kPageSize, copy.before.begin());
    entry = (copy.bytes = copy.before).data();
  }

  // Takes the copies away. Gives the address of a byte that has been changed, if there is one.
  std::optional<uint64_t> restore() {
    std::optional<uint64_t> changed;
    for (const Copy& copy : copies_) {
      if (*copy.entry == copy.bytes.data()) *copy.entry = nullptr;

      if (copy.bytes != copy.before)
        changed = copy.number * kPageSize +
                  (std::ranges::mismatch(copy.bytes, copy.before).in1 - copy.bytes.begin());
    }
    copies_.clear();
    return changed;
  }

 private:
  static constexpr uint64_t kHot = 32;
  static constexpr size_t kMostCopies = 64;

  struct Counter {
    size_t number = 0;
    uint64_t reads = 0;
  };
  struct Copy {
    size_t number;
    uint8_t** entry;
    std::array<uint8_t, kPageSize> before, bytes;
  };

  std::array<Counter, 256> counters_;
  std::deque<Copy> copies_;
};

}  // namespace drydock::soc::arm
