// What a connection does with a segment, in the order of RFC 9293 section 3.10.7.4.
#include <algorithm>
#include <cerrno>

#include "net/tcp/connection.h"

namespace drydock::tcp {
namespace {

// Linux's defaults.
constexpr Time kAckDelay = 40ms;
constexpr Time kTimeWait = 60s;
constexpr Time kChallengeInterval = 500ms;
constexpr Time kStampLifetime = 24 * 24h;  // RFC 7323 section 5.5

}  // namespace

skb_drop_reason Connection::receive(const Segment& segment) {
  if (state_ == State::kClosed) return SKB_DROP_REASON_TCP_CLOSE;
  if (state_ == State::kSynSent) return receive_in_syn_sent(segment);
  const bool repeats_syn = state_ == State::kSynReceived && segment.has(kSyn) &&
                           !segment.has(kRst) && segment.sequence + 1 == receiver_.next();
  if (repeats_syn && !segment.has(kAck)) {
    send_syn();
    return SKB_CONSUMED;
  }
  if (!repeats_syn) {
    if (const skb_drop_reason reason = check_sequence(segment)) return reason;
    if (segment.has(kRst)) return receive_reset(segment);
    if (segment.has(kSyn)) {
      challenge();  // RFC 5961 section 4
      return SKB_DROP_REASON_TCP_INVALID_SYN;
    }
  }
  if (const skb_drop_reason reason = receive_ack(segment)) return reason;
  if (recent_stamp_ && segment.timestamps && segment.sequence <= acknowledged_)
    recent_stamp_ = segment.timestamps->value;
  const skb_drop_reason fate =
      segment.payload.empty() && !segment.has(kFin) ? SKB_CONSUMED : receive_data(segment);
  output();
  follow_close();
  return fate;
}

skb_drop_reason Connection::check_sequence(const Segment& segment) {
  skb_drop_reason reason = SKB_NOT_DROPPED_YET;
  if (recent_stamp_ && segment.timestamps && !segment.has(kRst) &&
      Sequence{segment.timestamps->value} < Sequence{*recent_stamp_} &&
      now() - heard_at_ < kStampLifetime) {
    reason = SKB_DROP_REASON_TCP_RFC7323_PAWS;
  } else if (segment.end() < receiver_.next()) {
    reason = SKB_DROP_REASON_TCP_OLD_SEQUENCE;
  } else if (segment.sequence > receiver_.edge()) {
    reason = SKB_DROP_REASON_TCP_INVALID_SEQUENCE;
  }
  if (reason && !segment.has(kRst)) segment.payload.empty() ? challenge() : send_ack();
  return reason;
}

// Only the exact sequence number resets (RFC 5961 section 3).
skb_drop_reason Connection::receive_reset(const Segment& segment) {
  const bool follows_fin = peer_has_finished() && segment.sequence + 1 == receiver_.next();
  if (segment.sequence != receiver_.next() && !follows_fin) {
    challenge();
    return SKB_DROP_REASON_TCP_RESET;
  }
  end(state_ == State::kSynReceived ? ECONNREFUSED : peer_has_finished() ? EPIPE : ECONNRESET);
  return SKB_CONSUMED;
}

skb_drop_reason Connection::receive_ack(const Segment& segment) {
  if (!segment.has(kAck)) return SKB_DROP_REASON_TCP_FLAGS;
  if (state_ == State::kSynReceived) {
    if (segment.ack != initial_ + 1) {
      refuse(segment);
      return SKB_DROP_REASON_TCP_INVALID_ACK_SEQUENCE;
    }
    establish(segment);
    if (segment.has(kSyn)) return SKB_NOT_DROPPED_YET;
  }
  // RFC 5961 section 5
  const bool is_too_new = segment.ack > sender_.next();
  if (is_too_new || segment.ack + sender_.largest_window() < sender_.unacknowledged()) {
    challenge();
    return is_too_new ? SKB_DROP_REASON_TCP_ACK_UNSENT_DATA : SKB_DROP_REASON_TCP_TOO_OLD_ACK;
  }
  heard_at_ = now();
  unanswered_ = 0;
  if (sender_.acknowledge(segment, size_t{segment.window} << peer_scale_.value_or(0), now())) {
    backoffs_ = 0;
    timeout_at_ = kNever;
  }
  return SKB_NOT_DROPPED_YET;
}

skb_drop_reason Connection::receive_data(const Segment& segment) {
  if (is_orphan_ && !peer_has_finished() &&
      segment.sequence + segment.payload.size() > receiver_.next()) {
    abort();
    return SKB_DROP_REASON_TCP_ABORT_ON_DATA;
  }
  const bool is_in_order = segment.sequence == receiver_.next() && !receiver_.has_gaps();
  const skb_drop_reason fate = receiver_.take(segment);
  // RFC 5681 section 4.2
  const bool is_plain = fate == SKB_CONSUMED && is_in_order && !segment.has(kFin);
  const bool is_first = static_cast<size_t>(receiver_.next() - acknowledged_) <= sender_.mss;
  ack_at_ = std::min(ack_at_, now() + (!is_plain ? 0ns : is_first ? kAckDelay : batching_));
  if (state_ == State::kTimeWait) {
    send_ack();
    timeout_at_ = now() + kTimeWait;
  }
  return fate;
}

// Limited, so that two ends that disagree do not answer each other for ever.
void Connection::challenge() {
  if (now() < next_challenge_at_) return;
  next_challenge_at_ = now() + kChallengeInterval;
  send_ack();
}

void Connection::follow_close() {
  if (state_ != State::kOpen || !sender_.is_finished()) return;
  if (peer_has_finished()) {
    if (!finished_first_) return end(0);
    state_ = State::kTimeWait;
    timeout_at_ = now() + kTimeWait;
  } else if (is_orphan_) {
    timeout_at_ = std::min(timeout_at_, now() + kTimeWait);
  }
}

}  // namespace drydock::tcp
