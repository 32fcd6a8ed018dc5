#include "net/tcp/sender.h"

#include <algorithm>

namespace drydock::tcp {
namespace {

constexpr size_t kDuplicateThreshold = 3;

}  // namespace

void Sender::start_at(Sequence first) {
  buffer_.start_at(first);
  unacknowledged_ = next_ = small_end_ = lost_.start = lost_.end = first;
}

// The "pipe" of RFC 6675. Without SACK, each duplicate stands for a segment that has arrived.
size_t Sender::in_network() const {
  if (phase_ == Phase::kOpen && sacked_.empty() && !duplicates_) return next_ - unacknowledged_;
  const Range flight{unacknowledged_, next_};
  const size_t gone = (uses_sack ? sacked_.bytes_within(flight) : duplicates_ * mss) +
                      (lost_.end - lost_.start) - sacked_.bytes_within(lost_);
  return std::max<size_t>(next_ - unacknowledged_, gone) - gone;
}

Sender::Piece Sender::cut(Sequence from, size_t size, bool is_repeat) {
  const size_t rest = buffer_.end() - from;
  return {from, buffer_.view(from, std::min(size, rest)), size > rest, rest && size >= rest,
          is_repeat};
}

[[gnu::flatten]] std::optional<Sender::Piece> Sender::take(size_t size, size_t burst, Time now) {
  const size_t in_flight = (in_network() + mss - 1) / mss;
  const size_t allowed = std::max(cubic_.window(), in_flight) - in_flight;
  const Range gap = sacked_.first_gap(lost_);
  lost_.start = gap.start;
  if (gap.start < gap.end && (std::exchange(must_repeat_, false) || allowed)) {
    size_t count = std::min<size_t>(gap.end - gap.start, size);
    if (finishing_ && gap.start + count == buffer_.end() && gap.end > buffer_.end()) ++count;
    lost_.start += count;
    timed_.reset();  // Karn's algorithm
    return cut(gap.start, count, true);
  }
  if (!has_unsent()) return std::nullopt;
  is_window_limited_ |= !allowed;
  return allowed ? take_new(size, std::min(allowed, burst) * size, now) : std::nullopt;
}

std::optional<Sender::Piece> Sender::take_new(size_t size, size_t most, Time now) {
  const size_t waiting = buffer_.end() - next_;
  const size_t usable = std::max(unacknowledged_ + window_ - next_, 0);
  size_t count = std::min({waiting, usable, most});
  if (count > size && (count < waiting || !(finishing_ || no_delay))) count -= count % size;
  if (count < size && waiting) {
    // RFC 9293 section 3.8.6.2.1, and Nagle's algorithm in Minshall's form.
    const bool is_silly = count < waiting && count < largest_window_ / 2 && has_in_flight();
    const bool must_wait = small_end_ > unacknowledged_ && !no_delay && !finishing_;
    if (!count || is_silly || must_wait) return std::nullopt;
    small_end_ = next_ + count;
  }
  if (finishing_ && count == waiting) ++count;
  const Sequence from = std::exchange(next_, next_ + count);
  if (!timed_) timed_ = {next_, now};
  return cut(from, count, false);
}

bool Sender::acknowledge(const Segment& segment, size_t window, Time now) {
  if (segment.ack < unacknowledged_) return false;
  const bool is_new = segment.ack > unacknowledged_;
  // RFC 5681 section 2
  duplicates_ +=
      !is_new && has_in_flight() && segment.end() == segment.sequence && window == window_;
  if (is_new || !window_sequence_ || segment.sequence >= *window_sequence_) {
    window_ = window;
    largest_window_ = std::max(largest_window_, window);
    window_sequence_ = segment.sequence;
  }
  if (is_new) advance(segment.ack, now);
  for (const Range& range : std::span(segment.sacks).first(uses_sack ? segment.sack_count : 0)) {
    if (range.start > unacknowledged_ && range.start < next_ && range.start < range.end &&
        range.end <= next_) {
      sacked_.add(range);
    }
  }
  detect_loss();
  return is_new;
}

void Sender::advance(Sequence ack, Time now) {
  const size_t count = ack - std::exchange(unacknowledged_, ack);
  buffer_.consume(std::min(count, buffer_.size()));
  if (is_finished()) buffer_.shrink();
  sacked_.remove_below(ack);
  lost_ = {std::max(lost_.start, ack), std::max(lost_.end, ack)};
  small_end_ = std::max(small_end_, ack);
  if (timed_ && ack >= timed_->first) round_trip.measure(now - std::exchange(timed_, {})->second);
  if (phase_ != Phase::kRecovery && is_window_limited_)
    cubic_.on_ack(static_cast<double>(count) / static_cast<double>(mss), now,
                  round_trip.smoothed());
  if (!has_in_flight() || !has_unsent()) is_window_limited_ = has_in_flight() && is_window_limited_;
  if (phase_ != Phase::kOpen && ack >= recover_) phase_ = Phase::kOpen;
  duplicates_ = phase_ == Phase::kRecovery ? duplicates_ - std::min(duplicates_, count / mss) : 0;
}

// Fast retransmit and recovery (RFC 6582, RFC 6675).
void Sender::detect_loss() {
  if (phase_ == Phase::kOpen) {
    const size_t sacked = sacked_.bytes_within({unacknowledged_, next_});
    if (duplicates_ < kDuplicateThreshold && sacked <= (kDuplicateThreshold - 1) * mss) return;
    phase_ = Phase::kRecovery;
    recover_ = next_;
    cubic_.on_loss();
  }
  if (phase_ != Phase::kRecovery) return;
  must_repeat_ |= lost_.start == unacknowledged_;
  const Sequence first_end = std::min(unacknowledged_ + mss, next_);
  lost_.end = std::max(lost_.end, sacked_.empty() ? first_end : sacked_.ranges().back().start);
}

void Sender::on_timeout() {
  cubic_.on_timeout();
  // The receiver is allowed to have thrown away what it reported (RFC 2018 section 8).
  sacked_.clear();
  resend_all();
}

void Sender::resend_all() {
  phase_ = Phase::kAfterTimeout;
  recover_ = next_;
  lost_ = {unacknowledged_, next_};
  duplicates_ = 0;
}

}  // namespace drydock::tcp
