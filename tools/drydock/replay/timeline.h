// Maps the capture's times to the board's.
#pragma once

#include <algorithm>
#include <optional>

#include "kernel/core/costs.h"

namespace drydock {

class Timeline {
 public:
  explicit Timeline(double speed) : speed_(speed) {}

  // Takes the time of each frame in turn.
  void follow(Time time, Time now) {
    if (!latest_ || time < *latest_ - kLargestReordering) {
      due_ = now;
      latest_ = time;
    } else if (time > *latest_) {
      const Time gap = time - *std::exchange(latest_, time);
      due_ += speed_ == 1 ? std::min(gap, kLongestSilence)
                          : duration_cast<Time>(
                                std::min<decltype(gap / speed_)>(gap / speed_, kLongestSilence));
    }
  }

  // When the last of those is to be played.
  Time due() const { return due_; }
  Time capture_time(Time now) const { return std::max(now + latest_.value_or(0s) - due_, 0ns); }

 private:
  // A longer silence is cut to this, since every timeout of the stack has run out by then.
  static constexpr Time kLongestSilence = 10min;
  // Time that steps back by more than this has been set, not merely recorded out of order.
  static constexpr Time kLargestReordering = 1s;

  double speed_;
  std::optional<Time> latest_;
  Time due_{};
};

}  // namespace drydock
