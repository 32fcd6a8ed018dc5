// The sending half of a connection: what to send next, and what to send again.
#pragma once

#include "net/tcp/congestion.h"
#include "net/tcp/send_buffer.h"

namespace drydock::tcp {

class Sender {
 public:
  static constexpr size_t kCapacity = 256 << 10;

  struct Piece {
    Sequence sequence;
    soc::Bytes bytes;
    bool fin;
    bool push;
    bool is_repeat;
  };

  // `first` follows the SYN.
  void start_at(Sequence first);

  // For the application.
  size_t room() const { return kCapacity - buffer_.size(); }
  void write(soc::Bytes bytes) { buffer_.append(bytes); }
  void finish() { finishing_ = true; }

  // Takes the next piece that may go now, of at most `burst` segments of `size` bytes.
  std::optional<Piece> take(size_t size, size_t burst, Time now);
  // Takes an acknowledgement that is not beyond next(). True if it acknowledges something new.
  bool acknowledge(const Segment& segment, size_t window, Time now);
  void on_timeout();
  // Sends everything again without slowing down, as when the path's MTU has shrunk.
  void resend_all();

  Sequence unacknowledged() const { return unacknowledged_; }  // SND.UNA
  Sequence next() const { return next_; }                      // SND.NXT
  size_t largest_window() const { return largest_window_; }
  bool has_in_flight() const { return unacknowledged_ != next_; }
  bool has_unsent() const { return next_ < buffer_.end() + finishing_; }
  bool is_finishing() const { return finishing_; }
  bool is_finished() const { return finishing_ && unacknowledged_ > buffer_.end(); }

  size_t mss = 0;
  bool uses_sack = false;
  bool no_delay = false;
  RoundTrip round_trip;

 private:
  enum class Phase : uint8_t { kOpen, kRecovery, kAfterTimeout };

  size_t in_network() const;
  Piece cut(Sequence from, size_t size, bool is_repeat);
  std::optional<Piece> take_new(size_t size, size_t most, Time now);
  void advance(Sequence ack, Time now);
  void detect_loss();

  SendBuffer buffer_;
  bool finishing_ = false;
  Sequence unacknowledged_;
  Sequence next_;

  size_t window_ = 0;
  size_t largest_window_ = 0;
  std::optional<Sequence> window_sequence_;  // SND.WL1

  Cubic cubic_;
  bool is_window_limited_ = false;
  Phase phase_ = Phase::kOpen;
  Sequence recover_;  // The phase ends when this is acknowledged.
  Range lost_;        // What is in it and not in `sacked_` is yet to be sent again.
  bool must_repeat_ = false;
  RangeSet sacked_;
  size_t duplicates_ = 0;
  Sequence small_end_;  // Of the last segment that was not full.
  std::optional<std::pair<Sequence, Time>> timed_;
};

}  // namespace drydock::tcp
