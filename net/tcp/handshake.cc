// Opening a connection (RFC 9293 section 3.5), and the options that are settled then.
#include <algorithm>
#include <cerrno>

#include "net/tcp/connection.h"

namespace drydock::tcp {
namespace {

constexpr size_t kDefaultMss = 536;
constexpr size_t kSmallestMss = 48;  // Linux's tcp_min_snd_mss.
constexpr size_t kTimestampsSize = 12;

}  // namespace

void Connection::connect() {
  state_ = State::kSynSent;
  receiver_.uses_sack = true;
  send_syn();
}

void Connection::accept(const Segment& syn) {
  state_ = State::kSynReceived;
  adopt_options(syn);
  send_syn();
}

void Connection::send_syn() {
  const bool is_repeat = timeout_at_ != kNever;
  if (!is_repeat) {
    syn_sent_at_ = now();
    timeout_at_ = now() + sender_.round_trip.timeout(0);
  }
  send({.sequence = initial_,
        .flags = kSyn,
        .window = UINT16_MAX,
        .mss = static_cast<uint16_t>(own_mss_),
        .window_scale = peer_scale_ ? std::optional(Receiver::kScale) : std::nullopt,
        .sack_permitted = receiver_.uses_sack},
       0, is_repeat);
}

void Connection::adopt_options(const Segment& syn) {
  receiver_.start_at(syn.sequence + 1);
  peer_scale_ = syn.window_scale;
  receiver_.scale = peer_scale_ ? Receiver::kScale : 0;
  sender_.uses_sack = receiver_.uses_sack = syn.sack_permitted;
  recent_stamp_ = syn.timestamps ? std::optional(syn.timestamps->value) : std::nullopt;
  sender_.mss = std::max(std::min(syn.mss ? syn.mss : kDefaultMss, own_mss_), kSmallestMss) -
                (recent_stamp_ ? kTimestampsSize : 0);
}

void Connection::establish(const Segment& segment) {
  state_ = State::kOpen;
  if (!backoffs_) sender_.round_trip.measure(now() - syn_sent_at_);
  backoffs_ = unanswered_ = 0;
  timeout_at_ = kNever;
  heard_at_ = now();
  // The window in a SYN is never scaled (RFC 7323 section 2.2).
  if (segment.has(kSyn)) sender_.acknowledge(segment, segment.window, now());
}

// RFC 9293 section 3.10.7.3
skb_drop_reason Connection::receive_in_syn_sent(const Segment& segment) {
  if (segment.has(kAck) && segment.ack != initial_ + 1) {
    refuse(segment);
    return SKB_DROP_REASON_TCP_INVALID_ACK_SEQUENCE;
  }
  if (segment.has(kRst)) {
    if (!segment.has(kAck)) return SKB_DROP_REASON_TCP_RESET;
    end(ECONNREFUSED);
    return SKB_CONSUMED;
  }
  if (!segment.has(kSyn)) return SKB_DROP_REASON_TCP_FLAGS;
  if (!segment.has(kAck)) {
    accept(segment);  // Both ends have opened at once.
    return SKB_CONSUMED;
  }
  adopt_options(segment);
  establish(segment);
  ack_at_ = now();
  output();
  return SKB_CONSUMED;
}

bool Connection::yields_to(const Segment& syn) const {
  if (state_ != State::kTimeWait || !syn.opens()) return false;
  return syn.sequence > receiver_.next() ||
         (syn.timestamps && recent_stamp_ &&
          Sequence{syn.timestamps->value} > Sequence{*recent_stamp_});
}

}  // namespace drydock::tcp
