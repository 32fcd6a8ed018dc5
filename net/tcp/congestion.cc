#include "net/tcp/congestion.h"

#include <algorithm>
#include <cmath>

namespace drydock::tcp {
namespace {

constexpr double kScale = 0.4;     // C
constexpr double kDecrease = 0.7;  // Beta
constexpr double kRenoGain = 3 * (1 - kDecrease) / (1 + kDecrease);

constexpr Time kFirstTimeout = 1s;
constexpr Time kLeastAllowance = 200ms;
constexpr Time kLongestTimeout = 120s;

}  // namespace

void Cubic::on_ack(double segments, Time now, Time round_trip) {
  if (window_ < threshold_) {
    window_ = std::min(window_ + segments, threshold_);
    return;
  }
  if (!epoch_) {
    epoch_ = now;
    reno_window_ = window_;
    before_loss_ = std::max(before_loss_, window_);
    seconds_to_regain_ = std::cbrt((before_loss_ - window_) / kScale);
  }
  const double t =
      std::chrono::duration<double>(now + round_trip - *epoch_).count() - seconds_to_regain_;
  const double target = std::clamp(kScale * t * t * t + before_loss_, window_, 1.5 * window_);
  reno_window_ += (reno_window_ < before_loss_ ? kRenoGain : 1) * segments / window_;
  window_ =
      std::max(window_ + (target - window_) * std::min(segments / window_, 1.0), reno_window_);
}

void Cubic::on_loss() {
  // A flow whose peak is falling makes way for others sooner (section 4.7).
  before_loss_ = window_ < before_loss_ ? window_ * (1 + kDecrease) / 2 : window_;
  window_ = threshold_ = std::max(window_ * kDecrease, 2.0);
  epoch_.reset();
}

void Cubic::on_timeout() {
  if (window_ > 1) on_loss();
  before_loss_ = 0;
  window_ = 1;
}

void RoundTrip::measure(Time sample) {
  variance_ = is_measured_ ? (3 * variance_ + abs(smoothed_ - sample)) / 4 : sample / 2;
  smoothed_ = is_measured_ ? (7 * smoothed_ + sample) / 8 : sample;
  is_measured_ = true;
}

Time RoundTrip::timeout(unsigned backoffs) const {
  const Time base =
      is_measured_ ? smoothed_ + std::max(4 * variance_, kLeastAllowance) : kFirstTimeout;
  return std::min(base * (1 << std::min(backoffs, 10U)), kLongestTimeout);
}

}  // namespace drydock::tcp
