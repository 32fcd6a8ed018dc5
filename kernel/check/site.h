// Where in a driver a call came from, cheaply enough to note at every allocation. It follows frame
// pointers, and becomes a source line only if there is something to report.
#pragma once

#include <string_view>

#include "kernel/core/cpu.h"

namespace drydock {

// The program's own code.
extern const std::string_view kKernelCode;

struct module;

// Return addresses. All are null if no driver led to the call.
struct Site {
  const char* inner = nullptr;
  const char* outer = nullptr;  // Its caller, in case that is a function from the API's headers.
  const char* entry = nullptr;  // In the kernel function that the driver called.

  template <class Code>
  static Site of(Code* start) {
    const char* inside = start ? reinterpret_cast<const char*>(start) + 1 : nullptr;
    return {inside, nullptr, inside};
  }
  // Whether it is from of(), and stands for a whole function.
  bool is_function() const { return inner == entry; }

  explicit operator bool() const { return inner; }
  bool is_in(const module* owner) const;
  // Such as "kmalloc". Empty if it is not known.
  std::string_view function_called() const;
};

template <class Code>
bool is_kernel_code(Code* code) {
  return static_cast<size_t>(reinterpret_cast<const char*>(code) - kKernelCode.data()) <
         kKernelCode.size();
}

struct StackFrame {
  const StackFrame* caller;
  const char* return_address;

  [[gnu::always_inline]] static const StackFrame* here() {
    return static_cast<const StackFrame*>(__builtin_frame_address(0));
  }
  // A task's outermost frame has none on its stack, and what an interrupt has interrupted did not
  // call it.
  bool has_caller() const {
    constexpr uintptr_t kLargestFrame = 64 << 10;
    const uintptr_t step = reinterpret_cast<uintptr_t>(caller) - reinterpret_cast<uintptr_t>(this);
    return this != cpu.interrupt_frame && step - 1 < kLargestFrame;
  }
};

[[gnu::always_inline]] inline Site calling_site() {
  const char* entry = nullptr;
  for (const auto* frame = StackFrame::here(); frame->has_caller(); frame = frame->caller) {
    const char* address = frame->return_address;
    if (!is_kernel_code(address))
      return {address, frame->caller->has_caller() ? frame->caller->return_address : nullptr,
              entry};
    entry = address;
  }
  return {};
}

}  // namespace drydock
