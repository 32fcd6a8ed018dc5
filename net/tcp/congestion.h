// How fast a sender may go, and how long it waits for an answer.
#pragma once

#include <optional>

#include "soc/clock.h"

namespace drydock::tcp {

using soc::Time;
using namespace std::chrono_literals;

// RFC 9438. Sizes are in segments.
class Cubic {
 public:
  size_t window() const { return static_cast<size_t>(window_); }

  void on_ack(double segments, Time now, Time round_trip);
  void on_loss();
  void on_timeout();

 private:
  double window_ = 10;  // RFC 6928
  double threshold_ = 1e9;
  double before_loss_ = 0;  // W_max
  double reno_window_ = 0;  // W_est
  double seconds_to_regain_ = 0;
  std::optional<Time> epoch_;
};

// RFC 6298, with Linux's 200 ms as the least allowance for variance.
class RoundTrip {
 public:
  void measure(Time sample);
  Time smoothed() const { return smoothed_; }
  Time timeout(unsigned backoffs) const;

 private:
  bool is_measured_ = false;
  Time smoothed_{};
  Time variance_{};
};

}  // namespace drydock::tcp
