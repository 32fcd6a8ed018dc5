// The events of locks.
#pragma once

#include "kernel/core/events.h"

namespace drydock::event {

// `lock_class` is the lock's field of that name, which only observers use.
struct LockInitialised {
  uint16_t* lock_class;
};
// Comes before any wait, since that may never end.
struct Locking {
  uint16_t* lock_class;
  bool waits;  // False for a trylock, which cannot deadlock.
};
struct Unlocked {
  uint16_t* lock_class;
};

}  // namespace drydock::event
