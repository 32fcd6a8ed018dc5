// The events of memory and of registers.
#pragma once

#include "kernel/core/events.h"

namespace drydock::event {

// `room` is what the allocator set aside: the object and its red zone.
struct Allocated {
  const void* object;
  size_t size;
  size_t room;
  bool is_kernels_own = false;  // Then there is no need to look for a driver on the stack.
};
struct Resized {
  const void* object;
  size_t size;
};
struct SlabAdded {
  const void* start;
  size_t size;
};
// An observer that has reported the free as a bad one refuses it.
struct Freeing {
  const void* object;
  bool refused = false;
};
struct Freed {
  const void* object;
  size_t room;
};

// A pool has handed its object to the caller, or taken it back.
struct Lent {
  const void* object;
};
struct Returned {
  const void* object;
};

// The kernel is about to use an object that a driver has pointed it to.
struct Touched {
  const void* object;
};

// Earlier stores to memory now come before later ones, as devices see them.
struct StoresOrdered {};

}  // namespace drydock::event
