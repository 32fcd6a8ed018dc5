#pragma once

#include "kernel/core/costs.h"
#include "kernel/sched/fiber.h"

namespace drydock {

// The part of a task that C does not see.
struct thread_struct {
  explicit thread_struct(std::function<void()> entry) : fiber(std::move(entry)) {}

  Fiber fiber;
  Time asleep_since{};
  Time awake_since{};
  bool has_timeout = false;
  bool hung = false;  // Set by the watchdog, so that the task reports it from its own stack.
};

}  // namespace drydock
