// A connection's output and timers, and what the application asks of it.
#include "net/tcp/connection.h"

#include <algorithm>
#include <cerrno>

namespace drydock::tcp {
namespace {

// Linux's defaults.
constexpr unsigned kSynRetries = 6;
constexpr unsigned kSynAckRetries = 5;
constexpr unsigned kRetries = 15;
constexpr unsigned kOrphanRetries = 8;
constexpr Time kKeepAliveIdle = 2h;
constexpr Time kKeepAliveInterval = 75s;
constexpr unsigned kKeepAliveProbes = 9;
constexpr size_t kSmallestPathMss = 512;

}  // namespace

Connection::Connection(const soc::Clock& clock, Sequence initial, size_t mss)
    : clock_(clock), initial_(initial), own_mss_(mss) {
  sender_.start_at(initial + 1);
}

size_t Connection::write(soc::Bytes bytes) {
  const size_t count = std::min(bytes.size(), room());
  sender_.write(bytes.first(count));
  output();
  return count;
}

void Connection::consume(size_t count) {
  receiver_.consume(count);
  if (state_ == State::kOpen && receiver_.has_news(own_mss_)) send_ack();
}

void Connection::finish() {
  if (state_ == State::kSynSent) return end(0);
  if (is_finishing()) return;
  finished_first_ = !peer_has_finished();
  sender_.finish();
  output();
}

void Connection::close() {
  is_orphan_ = true;
  if (!readable().empty()) return abort();  // RFC 2525 section 2.17
  finish();
  follow_close();
}

void Connection::abort() {
  const bool is_over = sender_.is_finishing() && !sender_.has_unsent() && peer_has_finished();
  if ((state_ == State::kOpen && !is_over) || state_ == State::kSynReceived)
    send({.sequence = sender_.next(), .flags = kRst});
  end(ECONNABORTED);
}

void Connection::set_no_delay(bool on) {
  sender_.no_delay = on;
  output();
}

void Connection::end(int why) {
  if (state_ != State::kClosed && state_ != State::kTimeWait) error = why;
  state_ = State::kClosed;
  ack_at_ = timeout_at_ = kNever;
}

void Connection::on_path_error(Sequence sequence, int why, size_t mss) {
  if (is_opening()) {
    if (sequence == initial_ && why != EMSGSIZE) end(why);
    return;
  }
  // Anything else may pass, so it does not end an open connection (RFC 1122 section 4.2.3.9).
  mss = std::max(mss, kSmallestPathMss) - (recent_stamp_ ? 12 : 0);
  if (why != EMSGSIZE || sequence < sender_.unacknowledged() || sequence >= sender_.next() ||
      mss >= sender_.mss) {
    return;
  }
  sender_.mss = mss;
  sender_.resend_all();
  output();
}

void Connection::send(Segment segment, size_t size, bool is_repeat) {
  if (state_ != State::kSynSent) {
    receiver_.describe(segment, own_mss_);
    acknowledged_ = segment.ack;
    ack_at_ = kNever;
  }
  if (recent_stamp_) segment.timestamps = {static_cast<uint32_t>(now() / 1ms), *recent_stamp_};
  transmit(segment, size, is_repeat);
}

void Connection::refuse(const Segment& segment) {
  Segment reset = segment.reset();
  if (!segment.has(kRst)) transmit(reset, 0, false);
}

void Connection::output() {
  if (state_ != State::kOpen) return;
  if (sender_.has_in_flight() || sender_.has_unsent()) send_data();
  if (ack_at_ <= now()) send_ack();
}

void Connection::send_data() {
  const size_t size = sender_.mss - receiver_.sack_size();
  const bool was_idle = !sender_.has_in_flight();
  const size_t most = sender_.has_unsent() ? burst(size) : 1;
  while (const std::optional<Sender::Piece> piece = sender_.take(size, most, now())) {
    send({.sequence = piece->sequence,
          .flags = static_cast<uint8_t>((piece->fin ? kFin : 0) | (piece->push ? kPsh : 0)),
          .payload = piece->bytes},
         size, piece->is_repeat);
  }
  if (was_idle && sender_.has_in_flight()) {
    backoffs_ = 0;
    timeout_at_ = kNever;
  }
  if (timeout_at_ == kNever) timeout_at_ = now() + sender_.round_trip.timeout(backoffs_);
}

Time Connection::keep_alive_at() const {
  return keeps_alive_ && state_ == State::kOpen && timeout_at_ == kNever
             ? heard_at_ + kKeepAliveIdle + unanswered_ * kKeepAliveInterval
             : kNever;
}

Time Connection::deadline() const { return std::min({ack_at_, timeout_at_, keep_alive_at()}); }

void Connection::on_deadline() {
  if (timeout_at_ <= now()) on_timeout();
  if (keep_alive_at() <= now()) unanswered_++ == kKeepAliveProbes ? end(ETIMEDOUT) : send_probe();
  if (ack_at_ <= now()) send_ack();
}

void Connection::on_timeout() {
  if (sender_.is_finished()) return end(0);
  const unsigned retries = state_ == State::kSynSent       ? kSynRetries
                           : state_ == State::kSynReceived ? kSynAckRetries
                           : is_orphan_                    ? kOrphanRetries
                                                           : kRetries;
  // A peer that answers probes of its closed window may keep it closed, unless nobody is waiting.
  if ((is_orphan_ ? backoffs_ : unanswered_++) >= retries) return end(ETIMEDOUT);
  timeout_at_ = now() + sender_.round_trip.timeout(++backoffs_);
  if (is_opening()) return send_syn();
  if (!sender_.has_in_flight()) return send_probe();
  sender_.on_timeout();
  output();
}

}  // namespace drydock::tcp
