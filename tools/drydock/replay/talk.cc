#include "tools/drydock/replay/talk.h"

#include <algorithm>

#include "kernel/time/time.h"

namespace drydock {
namespace {

using tcp::Segment;

// A board that has fallen silent may be waiting for an acknowledgement. Later, it seems to have
// missed something, and in the end it has left the recorded course.
constexpr Time kPause = 3ms;
constexpr Time kTimeout = 200ms;
constexpr Time kPatience = 3s;
constexpr Time kPatienceWithFaults = 2min;

// A capture from several CPUs or ports may have an acknowledgement this far before its data.
constexpr size_t kFramesOutOfOrder = 64;

}  // namespace

bool Talk::began_with(const Segment& syn, bool is_far) const {
  const Speech& opener = is_far ? far_ : host_;
  return opener.first == syn.sequence && opener.next <= syn.end() && !is_derailed_;
}

uint32_t Talk::shift_for_successor(Sequence syn) const {
  return far_.first ? far_.next + shift + 1 - syn : 0;
}

void Talk::derail() {
  is_derailed_ = true;
  far_.held.consume(far_.held.bytes().size());
  far_.held.shrink();
}

void Talk::write_unsent() {
  tcp::Stream& unsent = host_.held;
  if (!socket) return;
  if (!unsent.bytes().empty())
    unsent.consume(std::max(socket->send(unsent.bytes(), nullptr, 0), 0L));
  // Finishing a connection that is still opening would give it up.
  if (host_.fin != unsent.start() || !board_has_syn()) return;
  unsent.shrink();
  socket->finish();
}

void Talk::send_own(Segment segment) {
  if (!far_.first) return;
  segment.sequence += shift;
  if (live_.first && !segment.opens()) {
    segment.flags |= tcp::kAck;
    segment.ack = far_ack_ = live_.next;
  }
  segment.window = UINT16_MAX;
  if (far_stamp_) segment.timestamps = {*far_stamp_, live_.stamp.value_or(0)};
  stage_.send(build_segment(link_header_, flow.reversed(), segment));
}

void Talk::send_again() {
  if (!far_.first || stage_.settings.is_verbatim) return;
  if (board_has_syn())
    return live_.ack < far_.whole_until() ? send_own(far_.oldest()) : acknowledge();
  if (live_.first || far_syn_.opens()) send_own(far_syn_);
}

template <class Condition>
void Talk::wait(Condition done) {
  const Time patience = stage_.settings.wire_is_faulty ? kPatienceWithFaults : kPatience;
  Time progress_at = now();
  Time tried_at = progress_at;
  for (write_unsent(); !is_derailed_ && !done(); write_unsent()) {
    const std::pair before(live_.next, live_.ack);
    stage_.waiter = cpu.current;
    set_current_state(TASK_IDLE);
    const bool was_silent = schedule_until(now() + kPause);
    stage_.waiter = nullptr;
    // The board's congestion window may be smaller than the recorded host's was.
    if (was_silent && live_.first && far_ack_ < live_.next) acknowledge();
    if (before != std::pair(live_.next, live_.ack)) progress_at = tried_at = now();
    if (now() > progress_at + patience) {
      derail();
    } else if (now() > tried_at + kTimeout) {
      tried_at = now();
      send_again();
    }
  }
}

void Talk::wait_for_board(Sequence recorded) {
  const int count = recorded - *host_.first;
  wait([&] { return live_.first && live_.next - *live_.first >= count; });
}

void Talk::wait_for_room(const Segment& segment) {
  if (!segment.payload.empty() && !segment.has(tcp::kSyn))
    wait([&] { return segment.sequence + segment.payload.size() <= live_.edge; });
}

// Calls visit(segment, whether it is the far end's) for those of this talk that come soon.
template <class Visit>
void Talk::look_ahead(Visit visit) {
  InputFrame ahead;
  for (size_t index = 0; index < kFramesOutOfOrder && stage_.feed.look_at(index, ahead); ++index) {
    if (!ahead.fate.empty()) continue;
    const Packet packet(ahead.bytes);
    const std::optional<Segment> segment = packet.segment();
    if (!segment || (packet.flow() != flow && packet.flow() != flow.reversed())) continue;
    if (segment->opens() || segment->has(tcp::kRst)) return;
    visit(*segment, packet.flow() != flow);
  }
}

// What the far end acknowledges was sent, even if the capture lacks it.
void Talk::make_up_for_host(Sequence ack) {
  if (!stage_.settings.has_stand_in || is_derailed_ || ack <= host_.whole_until()) return;
  if (ack - host_.held.end() > Speech::kFarthest) return derail();
  bool may_finish = ack == host_.held.end() + 1 || !host_.held.ahead().empty();
  if (host_is_recorded_ || may_finish) {
    look_ahead([&](const Segment& later, bool is_far) {
      if (!is_far && later.sequence < ack) host_.add(later);
      may_finish &= (is_far ? later.ack : later.end()) <= ack;
    });
  }
  while (!is_derailed_ && host_.whole_until() < ack) {
    const Segment segment = host_.make_up(ack, may_finish);
    if (segment.end() == segment.sequence) return;
    host_.add(segment);
    if (stage_.comparison) stage_.comparison->add_made_up(flow, segment);
  }
}

// Likewise for what the recorded host acknowledges.
void Talk::make_up_for_far_end(Sequence ack) {
  if (stage_.settings.is_verbatim || is_derailed_ || (far_.first && ack <= far_.whole_until()))
    return;
  bool may_finish = ack == far_.held.end() + 1 || !far_.held.ahead().empty();
  bool is_coming = false;
  look_ahead([&](const Segment& later, bool is_far) {
    is_coming |=
        is_far && (far_.first ? later.sequence <= far_.held.end() && later.end() > far_.held.end()
                              : later.has(tcp::kSyn));
    may_finish &= (is_far ? later.end() : later.ack) <= ack;
  });
  if (is_coming) return;
  wait([&] { return live_.first.has_value(); });
  if (!far_.first && !is_derailed_) {
    constexpr uint8_t kUsualScale = 7;
    take_far_syn({.sequence = ack.previous(),
                  .flags = tcp::kSyn | tcp::kAck,
                  .mss = kMtu - 2 * tcp::kHeaderSize,
                  .window_scale = kUsualScale});
    return send_own(far_syn_);
  }
  if (ack - far_.held.end() > Speech::kFarthest) return derail();
  while (!is_derailed_ && far_.whole_until() < ack) {
    const Segment segment = far_.make_up(ack, may_finish);
    if (segment.end() == segment.sequence) return;
    wait_for_room(segment);
    far_.add(segment);
    send_own(segment);
  }
}

void Talk::take_far_syn(const Segment& syn) {
  far_.start_at(syn.sequence);
  far_syn_ = syn;
  far_syn_.payload = {};
  far_syn_.sack_count = 0;
  far_syn_.flags &= tcp::kSyn | tcp::kAck;
  live_.ack = live_.edge = syn.sequence;
}

void Talk::follow_board(const Segment& segment) {
  host_.start_at(segment.ack.previous());
  make_up_for_host(segment.ack);
  // The board sends no data with its SYN, so that cannot be waited for until it has the answer.
  wait_for_board(segment.has(tcp::kSyn) ? *host_.first + 1 : segment.ack);
  if (!live_.first) return;
  wait_for_room(segment);
  const Sequence wanted = *live_.first + static_cast<uint32_t>(segment.ack - *host_.first);
  far_ack_ = std::max(far_ack_, std::min(wanted, live_.next));
}

void Talk::rewrite(Frame& frame, Sequence sequence) const {
  const Packet packet(frame);
  const soc::MutableBytes header = soc::MutableBytes(frame).subspan(packet.transport);
  soc::store_be32(&header[4], (sequence + shift).value);
  if (header[13] & tcp::kAck && live_.first) soc::store_be32(&header[8], far_ack_.value);
  tcp::for_each_option(header, [&](uint8_t kind, soc::MutableBytes value) {
    if (kind == tcp::kTimestampOption && value.size() == 8 && live_.stamp)
      soc::store_be32(&value[4], *live_.stamp);
    // What went missing on the recorded network has not here.
    if (kind == tcp::kSackOption)
      std::fill_n(value.data() - 2, value.size() + 2, tcp::kNoOperation);
  });
  fill_checksums(frame);
}

void Talk::prepare(Frame& frame, const Segment& segment) {
  if (segment.has(tcp::kSyn) && !far_.first) take_far_syn(segment);
  if (segment.timestamps &&
      (!far_stamp_ || Sequence{segment.timestamps->value} > Sequence{*far_stamp_}) &&
      far_syn_.timestamps) {
    far_stamp_ = segment.timestamps->value;
  }
  if (segment.has(tcp::kRst) && far_.first) complete();
  if (segment.has(tcp::kAck)) follow_board(segment);
  if (segment.has(tcp::kRst)) {
    derail();
  } else if (far_.first) {
    // The board has no Fast Open, so what came with the SYN has to come again.
    const bool owes_data = live_.first && live_.ack == *far_.first + 1 && far_ack_ == live_.next &&
                           std::exchange(syn_had_data_, false);
    if (owes_data) send_again();
    syn_had_data_ |= segment.opens() && !segment.payload.empty();
    far_.add(segment, !is_derailed_);
  }
  rewrite(frame, segment.sequence);
}

void Talk::imitate(const Segment& segment) {
  if (is_derailed_) return;
  host_is_recorded_ = true;
  if (segment.has(tcp::kSyn)) host_.start_at(segment.sequence);
  if (segment.has(tcp::kRst)) {
    // Without a SYN of the host's it is a refusal, which the board gives by itself.
    host_.first ? complete() : wait([&] { return live_.first.has_value(); });
    if (socket && host_.first) socket->abort();
    return;
  }
  if (!host_.first) return;
  if (segment.has(tcp::kAck) && !segment.has(tcp::kSyn)) make_up_for_far_end(segment.ack);
  host_.add(segment, stage_.settings.has_stand_in);
  wait([&] { return std::ssize(host_.held.bytes()) <= Speech::reach(); });
}

void Talk::complete() {
  if (!host_.first || !far_.first) return;
  make_up_for_host(host_.next);
  wait_for_board(host_.next);
  if (stage_.settings.wire_is_faulty) wait([&] { return live_.ack >= far_.whole_until(); });
}

// The board may still be sending for an earlier connection with these ports.
bool Talk::is_its_own(const Segment& segment) const {
  if (live_.first) return std::abs(int64_t{segment.sequence - live_.next}) <= Speech::kFarthest;
  if (!segment.has(tcp::kAck)) return segment.opens();
  return (segment.has(tcp::kSyn) || segment.has(tcp::kRst)) && far_.first &&
         segment.ack > *far_.first + shift && segment.ack <= far_.next + shift;
}

void Talk::observe(const Segment& segment) {
  if (!is_its_own(segment)) return;
  if (segment.has(tcp::kRst)) return derail();
  if (!live_.first) {
    live_.first = live_.next = far_ack_ = segment.sequence;
    live_.scale = segment.window_scale.value_or(0);
  }
  if (segment.timestamps) live_.stamp = segment.timestamps->value;
  if (const Sequence ack = segment.ack + -size_t{shift};
      segment.has(tcp::kAck) && far_.first && ack >= live_.ack) {
    const int scale = far_syn_.window_scale && !segment.has(tcp::kSyn) ? live_.scale : 0;
    live_.ack = ack;
    live_.edge = ack + (size_t{segment.window} << scale);
    far_.drop_before(ack);
  }
  if (segment.end() == segment.sequence) return;
  // RFC 5681 section 4.2: a gap, or a repeat of what has been acknowledged, is answered at once.
  const bool is_amiss = segment.sequence > live_.next || segment.end() <= far_ack_;
  if (segment.sequence > live_.next) {
    live_.ahead.add({segment.sequence, segment.end()});
  } else {
    const Sequence end = std::max(live_.next, segment.end());
    live_.next = live_.ahead.first_gap({end, end + Speech::kFarthest}).start;
    live_.ahead.remove_below(live_.next);
  }
  if (is_amiss && !is_derailed_) segment.opens() ? send_again() : acknowledge();
}

}  // namespace drydock
