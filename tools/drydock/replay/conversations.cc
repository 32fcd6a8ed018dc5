#include "tools/drydock/replay/conversations.h"

#include <ranges>

namespace drydock {
namespace {

using tcp::Segment;

constexpr size_t kMostTalks = 4096;

}  // namespace

Conversations::Conversations(const Identity& board, Stage stage)
    : stage_(std::move(stage)),
      stand_in_(board, stage_.feed, [this](std::unique_ptr<TcpSocket> socket) {
        const auto found = index_.find(socket->ends());
        if (found != index_.end()) found->second->socket = std::move(socket);
      }) {}

Talk* Conversations::find(const Flow& flow) {
  const auto found = index_.find(flow);
  if (found == index_.end()) return nullptr;
  talks_.splice(talks_.begin(), talks_, found->second);
  return &talks_.front();
}

Talk& Conversations::start(const Flow& flow, Frame link_header) {
  const bool is_reused = find(flow);
  if (is_reused || talks_.size() == kMostTalks) {
    Talk& old = is_reused ? talks_.front() : talks_.back();
    old.complete();
    if (is_reused) stage_.settle();
    // Closing a socket lets time pass, so the talk leaves the tables first.
    Talks ended;
    ended.splice(ended.end(), talks_, index_.extract(old.flow).mapped());
    if (is_reused && old.socket) old.socket->abort();
  }
  if (stage_.comparison) stage_.comparison->reopen(flow);
  talks_.emplace_front(stage_, flow, std::move(link_header));
  index_[flow] = talks_.begin();
  return talks_.front();
}

Talk& Conversations::start_as_server(const Packet& packet, const Segment& syn) {
  const Flow flow = packet.flow().reversed();
  Talk* old = find(flow);
  if (old && old->began_with(syn, true)) return *old;
  const uint32_t shift = old ? old->shift_for_successor(syn.sequence) : 0;
  Talk& talk = start(flow, {packet.frame.data(), &packet.frame[packet.payload.offset - 2]});
  talk.shift = shift;
  if (stage_.settings.has_stand_in && stand_in_.must_switch_listener(flow)) {
    // Earlier SYNs have to find the port as it was.
    stage_.settle();
    stand_in_.switch_listener(flow.local.port);
  }
  return talk;
}

Talk& Conversations::start_as_client(const Packet& packet, const Segment& syn) {
  const Flow flow = packet.flow();
  if (Talk* old = find(flow); old && old->began_with(syn, false)) return *old;
  Talk& talk = start(flow, link_header_back(packet.frame, packet.destination_mac()));
  if (stage_.settings.has_stand_in) talk.socket = stand_in_.connect(flow);
  return talk;
}

bool Conversations::must_prepare(const Packet& packet) {
  if (packet.is(soc::IpProtocol::kTcp)) return packet.segment() && packet.checksums_are_right();
  return stage_.settings.has_stand_in && stand_in_.lacks_socket(packet);
}

std::string_view Conversations::prepare(Frame& frame) {
  const Packet packet(frame);
  if (packet.is(soc::IpProtocol::kUdp)) {
    stand_in_.open_socket(packet);
    return {};
  }
  const Segment segment = *packet.segment();
  Talk* talk = segment.opens() ? &start_as_server(packet, segment) : find(packet.flow().reversed());
  if (!talk)
    return stage_.settings.is_verbatim ? ""
                                       : "not played: its TCP flow has no handshake in the capture";
  talk->prepare(frame, segment);
  return {};
}

void Conversations::imitate(const Packet& recorded) {
  // The application acts only when what came before has reached it.
  stage_.settle();
  if (const std::optional<Segment> segment = recorded.segment()) {
    Talk* talk = segment->opens() ? &start_as_client(recorded, *segment) : find(recorded.flow());
    if (talk) talk->imitate(*segment);
  } else if (stage_.settings.has_stand_in && !recorded.is(soc::IpProtocol::kTcp)) {
    stand_in_.send_datagram(recorded);
  }
}

void Conversations::complete() {
  for (Talk& talk : talks_ | std::views::reverse) talk.complete();
}

void Conversations::observe(const Packet& packet) {
  const auto found = index_.find(packet.flow());
  const std::optional<Segment> segment = packet.segment();
  if (found == index_.end() || !segment) return;
  found->second->observe(*segment);
  if (stage_.waiter) wake_up_process(std::exchange(stage_.waiter, nullptr));
}

}  // namespace drydock
