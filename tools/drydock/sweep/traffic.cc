#include "tools/drydock/sweep/traffic.h"

#include <algorithm>

#include "soc/error.h"
#include "tools/drydock/replay/survey.h"
#include "tools/drydock/wire/discovery.h"

namespace drydock {
namespace {

constexpr size_t kMostFrames = 1000;
constexpr size_t kOversized = 1600;
constexpr size_t kEchoHeaders = 42;

Frame echo_request(const MacAddress& to, size_t size) {
  Frame link(2 * to.size());
  std::ranges::copy(kStationMac, std::ranges::copy(to, link.begin()).out);
  constexpr std::array<uint8_t, 8> kRequest{8};
  return build_packet(link, kStationIp, kDefaultIp, soc::IpProtocol::kIcmp, kRequest,
                      Frame(size - kEchoHeaders));
}

}  // namespace

Traffic Traffic::load(const fs::path& capture, const Identity& given) {
  if (capture.empty()) {
    Traffic made{{{usual_subnet(kDefaultIp)}, can_be_station(given.mac) ? given.mac : kDefaultMac}};
    for (const size_t size : {60, 61, 98, 255, 1000, 1514})
      made.frames.push_back(echo_request(made.board.mac, size));
    return made;
  }
  Traffic read{given};
  Feed feed({capture});
  complete_identity(read.board, feed);
  for (InputFrame frame; read.frames.size() < kMostFrames && feed.next(frame);) {
    if (!frame.fate.empty() || Packet(frame.bytes).source_mac() == read.board.mac) continue;
    pad(read.frames.emplace_back(frame.bytes.begin(), frame.bytes.end()));
  }
  if (!feed.damage().empty()) throw InputError(feed.damage());
  if (read.frames.empty())
    throw InputError(capture.string() + " has no frame to send to the board");
  return read;
}

Sender::Sender(soc::Wire& wire, const Traffic& traffic) : wire_(wire), traffic_(traffic) {
  wire.plug(soc::Wire::kFar, this);
}

void Sender::send(size_t count) {
  left_ += count;
  send_next();
}

void Sender::send_oversized() {
  urgent_.push_back(echo_request(traffic_.board.mac, kOversized));
  send_next();
}

void Sender::send_next() {
  if (!idle()) return;
  if (!urgent_.empty()) {
    on_wire_ = std::move(urgent_.front());
    urgent_.pop_front();
    wire_.send(soc::Wire::kFar, on_wire_);
  } else if (left_) {
    --left_;
    wire_.send(soc::Wire::kFar, traffic_.frames[next_++ % traffic_.frames.size()]);
  }
}

void Sender::sent(soc::Refusal /*refusal*/) { send_next(); }

soc::Refusal Sender::receive(soc::Bytes frame) {
  if (const std::optional<IpAddress> asked = address_asked_for(frame);
      asked && !traffic_.board.has(*asked)) {
    urgent_.push_back(answer_discovery(frame, kStationMac));
    send_next();
  }
  return {};
}

}  // namespace drydock
