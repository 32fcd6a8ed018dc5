#include "kernel/process/interval_timer.h"

#include <algorithm>
#include <set>

#include "kernel/core/cpu.h"

namespace drydock {
namespace {

// Shorter periods are counted several at a time, or the CPU would have no time for anything else.
constexpr Time kLeastBetweenInterrupts = 10us;

std::set<const hrtimer*> all_timers;

}  // namespace

IntervalTimer::IntervalTimer(std::function<void(u64)> expired)
    : hrtimer{.function = ring}, expired_(std::move(expired)) {
  all_timers.insert(this);
}

IntervalTimer::~IntervalTimer() {
  hrtimer_cancel(this);
  all_timers.erase(this);
}

IntervalTimer::Setting IntervalTimer::setting() const {
  return {interval_,
          hrtimer_active(this) ? std::max<Time>(Time(node.expires) - now(), 1us) : Time{}};
}

IntervalTimer::Setting IntervalTimer::exchange(const Setting& wanted) {
  const Setting before = setting();
  hrtimer_cancel(this);
  interval_ = wanted.interval;
  if (wanted.left != Time{}) hrtimer_start(this, (now() + wanted.left).count(), HRTIMER_MODE_ABS);
  return before;
}

bool IntervalTimer::any_is_armed() { return std::ranges::any_of(all_timers, hrtimer_active); }

enum hrtimer_restart IntervalTimer::ring(hrtimer* timer) {
  const IntervalTimer& self = *static_cast<IntervalTimer*>(timer);
  if (self.interval_ == Time{}) {
    self.expired_(1);
    return HRTIMER_NORESTART;
  }
  const Time until = now() + std::max(kLeastBetweenInterrupts - self.interval_, Time{});
  self.expired_(hrtimer_forward(timer, until.count(), self.interval_.count()));
  return HRTIMER_RESTART;
}

}  // namespace drydock
