#include "tools/drydock/replay/conversations.h"

#include <algorithm>

#include "kernel/time/time.h"

namespace drydock {
namespace {

using tcp::Segment;

constexpr size_t kMostTalks = 4096;
constexpr int kMostUnsent = 1 << 20;
constexpr size_t kMostMemory = 8 << 20;
// A board that sends nothing for this long may be waiting for an acknowledgement, and one that
// sends nothing for that long has left the recorded course.
constexpr Time kPause = 3ms;
constexpr Time kPatience = 3s;

}  // namespace

Conversations::Conversations(const Identity& board, Feed& feed, std::function<void(Frame)> send)
    : send_(std::move(send)), stand_in_(board, feed, [this](std::unique_ptr<TcpSocket> socket) {
        if (Talk* talk = find(socket->ends())) talk->socket = std::move(socket);
      }) {}

Conversations::Talk* Conversations::find(const Flow& flow) {
  const auto found = index_.find(flow);
  if (found == index_.end()) return nullptr;
  talks_.splice(talks_.begin(), talks_, found->second);
  return &talks_.front();
}

Conversations::Talk& Conversations::start(const Flow& flow, Frame link_header) {
  // Closing a socket lets time pass, so the talk leaves the tables first.
  Talks ended;
  if (find(flow) || talks_.size() == kMostTalks) {
    const Flow& old = index_.contains(flow) ? flow : talks_.back().flow;
    ended.splice(ended.end(), talks_, index_.extract(old).mapped());
    if (ended.front().socket && old == flow) ended.front().socket->abort();
  }
  ended.clear();
  Talk& talk = talks_.emplace_front();
  talk.flow = flow;
  talk.link_header = std::move(link_header);
  index_[flow] = talks_.begin();
  return talk;
}

Conversations::Talk& Conversations::start_as_server(const Packet& packet, const Segment& syn) {
  const Flow flow = packet.flow().reversed();
  Talk* old = find(flow);
  if (old && old->far.first == syn.sequence && !old->far.has_finished && !old->is_derailed &&
      old->far.next == syn.end() + old->far.shift) {
    return *old;
  }
  const uint32_t shift = old && old->far.first ? old->far.next + 1 - syn.sequence : 0;
  if (settings_.has_stand_in && stand_in_.lacks_port(packet)) stand_in_.open_port(packet);
  Talk& talk = start(flow, {packet.frame.data(), &packet.frame[packet.payload.offset - 2]});
  talk.far.shift = shift;
  return talk;
}

void Conversations::start_as_client(const Packet& packet, const Segment& syn) {
  const Flow flow = packet.flow();
  const Talk* old = find(flow);
  if (old && old->recorded.first == syn.sequence && !old->far.first) return;
  Talk& talk = start(flow, link_header_back(packet.frame, packet.destination_mac()));
  set_recorded_first(talk, syn.sequence);
  if (!settings_.has_stand_in) return;
  if ((talk.socket = stand_in_.connect(flow))) return;
  // An earlier connection has the port.
  const SoftirqsOff softirqs_off;
  for (Talk& each : talks_) {
    if (each.flow.local == flow.local) std::exchange(each.socket, nullptr).reset();
  }
  talk.socket = stand_in_.connect(flow);
}

void Conversations::set_recorded_first(Talk& talk, Sequence first) {
  if (talk.recorded.first) return;
  talk.recorded.first = first;
  talk.recorded.unsent.start_at(first + 1);
}

void Conversations::write_unsent(Talk& talk) {
  tcp::Stream& unsent = talk.recorded.unsent;
  if (!talk.socket) return;
  if (!unsent.bytes().empty())
    unsent.consume(std::max(talk.socket->send(unsent.bytes(), nullptr, 0), 0L));
  if (talk.recorded.fin != unsent.start()) return;
  unsent.shrink();
  talk.socket->finish();
}

void Conversations::acknowledge(Talk& talk) {
  if (!talk.live.first || !talk.far.first || talk.far.ack >= talk.live.next) return;
  talk.far.ack = talk.live.next;
  Segment ack{
      .sequence = talk.far.next, .ack = talk.far.ack, .flags = tcp::kAck, .window = UINT16_MAX};
  if (talk.far.stamp && talk.live.stamp) ack.timestamps = {*talk.far.stamp, *talk.live.stamp};
  send_(build_segment(talk.link_header, talk.flow.reversed(), ack));
}

template <class Condition>
void Conversations::wait(Talk& talk, Condition done) {
  Time deadline = now() + kPatience;
  for (write_unsent(talk); !talk.is_derailed && !done(); write_unsent(talk)) {
    const Sequence before = talk.live.next;
    waiter_ = cpu.current;
    set_current_state(TASK_IDLE);
    const bool was_silent = schedule_until(now() + kPause);
    waiter_ = nullptr;
    // The board's congestion window may be smaller than the recorded host's was.
    if (was_silent) acknowledge(talk);
    if (talk.live.next != before) deadline = now() + kPatience;
    if (now() > deadline) talk.is_derailed = true;
  }
}

bool Conversations::must_prepare(const Packet& packet) {
  if (packet.is(soc::IpProtocol::kTcp)) return packet.segment() && packet.checksums_are_right();
  return settings_.has_stand_in && stand_in_.lacks_port(packet);
}

bool Conversations::reopens(const Packet& packet) const {
  const std::optional<Segment> segment = packet.segment();
  return segment && segment->opens() && index_.contains(packet.flow().reversed());
}

// What the far end acknowledges was sent, even if the capture lacks it. Zeros take its place.
void Conversations::make_up_unrecorded(Talk& talk, Sequence ack) {
  tcp::Stream& unsent = talk.recorded.unsent;
  if (talk.recorded.fin) ack = std::min(ack, *talk.recorded.fin);
  if (ack - unsent.end() > kMostUnsent) talk.is_derailed = true;
  if (!talk.recorded.fin && ack == unsent.end() + 1 && unsent.ahead().empty())
    talk.recorded.fin = std::exchange(ack, unsent.end()).previous();
  while (!talk.is_derailed && unsent.end() < ack) {
    const tcp::Range gap = unsent.ahead().first_gap({unsent.end(), ack});
    unsent.append(Frame(gap.end - gap.start));
  }
}

void Conversations::follow_board(Talk& talk, const Segment& segment) {
  set_recorded_first(talk, segment.ack.previous());
  if (settings_.has_stand_in) make_up_unrecorded(talk, segment.ack);
  wait(talk, [&] { return talk.live.first.has_value(); });
  if (!talk.live.first) return;
  const Sequence wanted =
      *talk.live.first + static_cast<uint32_t>(segment.ack - *talk.recorded.first);
  const bool needs_room = !segment.payload.empty() && !segment.has(tcp::kSyn);
  wait(talk, [&] {
    return talk.live.next >= wanted &&
           (!needs_room || segment.sequence + segment.payload.size() <= talk.live.edge);
  });
  talk.far.ack = std::max(talk.far.ack, std::min(wanted, talk.live.next));
}

void Conversations::rewrite(Frame& frame, const Talk& talk, Sequence sequence) {
  const Packet packet(frame);
  const soc::MutableBytes header = soc::MutableBytes(frame).subspan(packet.transport);
  soc::store_be32(&header[4], sequence.value);
  if (header[13] & tcp::kAck && talk.live.first) soc::store_be32(&header[8], talk.far.ack.value);
  tcp::for_each_option(header, [&](uint8_t kind, soc::MutableBytes value) {
    if (kind == tcp::kTimestampOption && value.size() == 8 && talk.live.stamp)
      soc::store_be32(&value[4], *talk.live.stamp);
    // What went missing on the recorded network has not here.
    if (kind == tcp::kSackOption)
      std::fill_n(value.data() - 2, value.size() + 2, tcp::kNoOperation);
  });
  fill_checksums(frame);
}

std::string_view Conversations::prepare(Frame& frame) {
  const Packet packet(frame);
  if (packet.is(soc::IpProtocol::kUdp)) {
    stand_in_.open_port(packet);
    return {};
  }
  Segment segment = *packet.segment();
  Talk* talk = segment.opens() ? &start_as_server(packet, segment) : find(packet.flow().reversed());
  if (!talk)
    return settings_.plays_strays ? "" : "not played: its TCP flow has no handshake in the capture";
  auto& far = talk->far;
  if (segment.has(tcp::kSyn) && !far.first) {
    far.first = segment.sequence;
    far.next = segment.sequence + far.shift;
    far.scales = segment.window_scale.has_value();
  }
  segment.sequence += far.shift;
  if (segment.has(tcp::kAck)) follow_board(*talk, segment);
  far.next = std::max(far.next, segment.end());
  far.has_finished |= segment.has(tcp::kFin);
  if (segment.timestamps) far.stamp = segment.timestamps->value;
  if (segment.has(tcp::kRst)) talk->is_derailed = true;
  rewrite(frame, *talk, segment.sequence);
  return {};
}

void Conversations::imitate(const Packet& recorded) {
  if (recorded.is(soc::IpProtocol::kUdp)) {
    if (settings_.has_stand_in) stand_in_.send_datagram(recorded);
    return;
  }
  const std::optional<Segment> segment = recorded.segment();
  if (!segment) return;
  if (segment->opens()) return start_as_client(recorded, *segment);
  Talk* talk = find(recorded.flow());
  if (!talk) return;
  if (segment->has(tcp::kSyn)) return set_recorded_first(*talk, segment->sequence);
  if (!settings_.has_stand_in || !talk->recorded.first || talk->is_derailed) return;
  if (segment->has(tcp::kRst)) {
    // What was written before the reset has to get out first.
    const uint32_t written = talk->recorded.unsent.end() - *talk->recorded.first;
    wait(*talk,
         [&] { return !talk->live.first || talk->live.next >= *talk->live.first + written; });
    if (talk->socket) talk->socket->abort();
    return;
  }
  tcp::Stream& unsent = talk->recorded.unsent;
  const int reach = tcp::Stream::total_memory < kMostMemory ? kMostUnsent : 0;
  if (segment->sequence - unsent.end() > reach) return;
  unsent.place(segment->sequence, segment->payload);
  if (segment->has(tcp::kFin)) talk->recorded.fin = segment->end().previous();
  wait(*talk, [&] { return std::ssize(unsent.bytes()) <= reach; });
}

void Conversations::observe(const Packet& packet) {
  const auto found = index_.find(packet.flow());
  const std::optional<Segment> segment = packet.segment();
  if (found == index_.end() || !segment) return;
  Talk& talk = *found->second;
  if (segment->has(tcp::kSyn) && !talk.live.first) {
    talk.live.first = talk.live.next = talk.far.ack = segment->sequence;
    talk.live.scale = segment->window_scale.value_or(0);
  }
  if (segment->has(tcp::kRst)) {
    // One with no ACK is about a stray segment, or an earlier connection with these ports.
    talk.is_derailed |= segment->has(tcp::kAck) || talk.live.first;
  } else if (talk.live.first) {
    talk.live.next = std::max(talk.live.next, segment->end());
    const int scale = talk.far.scales && !segment->has(tcp::kSyn) ? talk.live.scale : 0;
    talk.live.edge = segment->ack + (size_t{segment->window} << scale);
    if (segment->timestamps) talk.live.stamp = segment->timestamps->value;
  }
  if (waiter_) wake_up_process(std::exchange(waiter_, nullptr));
}

}  // namespace drydock
