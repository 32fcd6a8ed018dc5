// The events that only a recording of the run wants.
#pragma once

#include "kernel/core/events.h"

namespace drydock {
struct mm_struct;
}

namespace drydock::event {

// The CPU starts to run something, until the matching Left. These nest, over the idle task.
struct Entered {
  enum Context : uint8_t { kTask, kInterrupt, kSoftInterrupt };
  Context context;
  unsigned number = 0;  // Of the interrupt. A task is the current one.
};
struct Left {};

// A finding has been added to findings().
struct Found {};

struct PageFault {
  unsigned long address;
  bool write;
};
// It still has its areas and its pages.
struct AddressSpaceEnding {
  const mm_struct* mm;
};

}  // namespace drydock::event
