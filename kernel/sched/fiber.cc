#include "kernel/sched/fiber.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include <vector>

namespace drydock {
namespace {

constexpr uintptr_t kFirstStack = 0x4003'0000'0000;
constexpr size_t kStackSize = 512 << 10;
// The unmapped half of each slot catches an overflow.
constexpr size_t kSlotSize = 2 * kStackSize;
constexpr size_t kMostStacks = 8192;

size_t slots_made;
std::vector<uintptr_t> free_slots;
Fiber* leaving;

uintptr_t take_slot() {
  if (free_slots.empty()) return kFirstStack + slots_made++ * kSlotSize;
  const uintptr_t slot = free_slots.back();
  free_slots.pop_back();
  return slot;
}

struct KeepStack {
  void deallocate(boost::context::stack_context& /*stack*/) {}
};

}  // namespace

bool Fiber::stack_available() { return !free_slots.empty() || slots_made < kMostStacks; }

Fiber::Fiber(std::function<void()> entry)
    : stack_(std::in_place, take_slot(), kStackSize),
      entry_(std::move(entry)),
      stack_bottom_(stack_->data()),
      stack_size_(kStackSize) {
  boost::context::stack_context stack;
  stack.size = kStackSize;
  stack.sp = stack_->data() + kStackSize;
  suspended_ = boost::context::fiber(
      std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack), KeepStack(),
      [this](boost::context::fiber&& previous) -> boost::context::fiber {
        arrive(std::move(previous));
        entry_();
        std::terminate();
      });
}

Fiber::~Fiber() {
  if (!stack_) return;
#ifdef __SANITIZE_ADDRESS__
  __asan_unpoison_memory_region(stack_->data(), kStackSize);
#endif
  free_slots.push_back(reinterpret_cast<uintptr_t>(stack_->data()));
}

void Fiber::switch_to(Fiber& next) {
  leaving = this;
  frame_ = __builtin_frame_address(0);
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(&fake_stack_, next.stack_bottom_, next.stack_size_);
#endif
  arrive(std::move(next.suspended_).resume());
}

void Fiber::arrive(boost::context::fiber&& previous) {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(fake_stack_, &leaving->stack_bottom_, &leaving->stack_size_);
#endif
  leaving->suspended_ = std::move(previous);
}

}  // namespace drydock
