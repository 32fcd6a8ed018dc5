// The events of what the kernel calls later: timers, work items, tasklets and handlers.
#pragma once

#include "kernel/core/events.h"

namespace drydock::event {

struct Armed {
  const void* object;
  const void* code;
  const char* what;  // Such as "a timer".
  bool (*is_pending)(const void* object);
};

// A driver's function has returned to the kernel, which it must do with no lock held.
struct CallbackReturned {};

struct InterruptRequested {
  unsigned irq;
};
struct InterruptFreeing {
  unsigned irq;
};

// A driver has made a call at which, on real hardware, anything else might get to run.
struct Interruptible {};

}  // namespace drydock::event
