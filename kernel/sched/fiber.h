#pragma once

#include <boost/context/fiber.hpp>
#include <functional>
#include <optional>

#include "soc/host_memory.h"

namespace drydock {

// A stack, and the registers of the code that runs on it. Stacks sit at fixed addresses.
//
// Destroying a fiber frees its stack without unwinding it, since exceptions must not cross C
// frames.
class Fiber {
 public:
  // The host's own stack.
  Fiber() = default;
  // `entry` starts at the first switch to this fiber, and must never return.
  explicit Fiber(std::function<void()> entry);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();  // NOLINT(performance-trivially-destructible): it gives back the stack's slot.

  static bool stack_available();

  // Suspends this fiber, which must be the running one, until another switches back.
  void switch_to(Fiber& next);

 private:
  void arrive(boost::context::fiber&& previous);

  std::optional<soc::HostMemory> stack_;
  std::function<void()> entry_;
  union {  // In a union, so that its destructor never runs.
    boost::context::fiber suspended_{};
  };
  const void* frame_ = nullptr;  // Where it was suspended, for gdb.
  // For AddressSanitizer, which has to be told when the stack changes.
  const void* stack_bottom_ = nullptr;
  size_t stack_size_ = 0;
  void* fake_stack_ = nullptr;
};

}  // namespace drydock
