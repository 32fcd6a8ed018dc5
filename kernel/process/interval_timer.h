// The timer behind setitimer(), timer_create() and timerfd_create().
#pragma once

#include <functional>

#include "kernel/core/costs.h"
#include "linux/hrtimer.h"

namespace drydock {

class IntervalTimer : hrtimer {
 public:
  struct Setting {
    Time interval{};  // Zero if it does not repeat.
    Time left{};      // Zero if it is not armed.
  };

  // `expired` runs in an interrupt, and is told how many periods have ended.
  explicit IntervalTimer(std::function<void(u64)> expired);
  IntervalTimer(const IntervalTimer&) = delete;
  IntervalTimer& operator=(const IntervalTimer&) = delete;
  ~IntervalTimer();

  Setting setting() const;
  Setting exchange(const Setting& wanted);

  // Whether a process that sleeps with no timeout may yet be woken by one.
  static bool any_is_armed();

 private:
  static enum hrtimer_restart ring(hrtimer* timer);

  std::function<void(u64)> expired_;
  Time interval_{};
};

}  // namespace drydock
