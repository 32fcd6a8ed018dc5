// Keeps freed memory out of use for a while, so that a late access still finds it marked as freed.
#pragma once

#include <array>
#include <utility>

#include "kernel/check/findings.h"

namespace drydock {

template <class T, void (*kRelease)(T*), size_t kLength>
class Quarantine {
 public:
  void add(T* freed) {
    if (checks_on) freed = std::exchange(held_[next_++ % kLength], freed);
    if (freed) kRelease(freed);
  }

  void drain() {
    for (T*& each : held_) {
      if (each) kRelease(std::exchange(each, nullptr));
    }
  }

 private:
  std::array<T*, kLength> held_{};
  size_t next_ = 0;
};

}  // namespace drydock
