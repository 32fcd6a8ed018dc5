#include "tools/drydock/wire/station.h"

#include <algorithm>

#include "net/tcp/connection.h"
#include "soc/inet_checksum.h"
#include "tools/drydock/wire/discovery.h"
#include "tools/drydock/wire/identity.h"

namespace drydock {
namespace {

using soc::IpProtocol;

// RFC 862, RFC 863 and RFC 864
enum Port : uint16_t { kEcho = 7, kDiscard = 9, kCharacterGenerator = 19 };

constexpr size_t kMostConnections = 256;
constexpr size_t kGeneratedDatagram = 512;
constexpr soc::Time kInterruptInterval = std::chrono::milliseconds(1);

bool is_own(const IpAddress& address) { return address == kStationIp || address == kStationIp6; }
bool is_served(uint16_t port) {
  return port == kEcho || port == kDiscard || port == kCharacterGenerator;
}

// Lines of 72 printable characters, each starting one further on, until that comes round again.
soc::Bytes generated_text() {
  static const Frame text = [] {
    constexpr int kPrintable = 95;
    Frame made;
    for (int line = 0; line < kPrintable; ++line) {
      for (int i = 0; i < 72; ++i) made.push_back(' ' + (line + i) % kPrintable);
      made.insert(made.end(), {'\r', '\n'});
    }
    return made;
  }();
  return text;
}

}  // namespace

class Station::Service : public tcp::Connection {
 public:
  Service(Link& link, const Packet& syn)
      : Connection(link.clock(), {static_cast<uint32_t>(link.clock().now().count() / 64)},
                   kMtu - (syn.is_ipv4() ? 20 : 40) - tcp::kHeaderSize),
        link_(link),
        flow_(syn.flow().reversed()),
        link_header_(link_header_back(syn.frame, kStationMac)),
        timer_(link.clock(), [this] {
          on_deadline();
          serve();
        }) {
    batching_ = kInterruptInterval;
  }

  void serve() {
    if (state() == tcp::State::kOpen && !is_finishing()) {
      if (!readable().empty())
        consume(flow_.local.port == kEcho ? write(readable()) : readable().size());
      while (flow_.local.port == kCharacterGenerator && room() >= generated_text().size())
        write(generated_text());
      // The source goes on after a half-close, until its reader has really gone.
      if (peer_has_finished() && readable().empty() && flow_.local.port != kCharacterGenerator)
        finish();
    }
    // A timer that comes too early only looks again, which is cheaper than moving it each time.
    if (deadline() < (timer_.armed() ? wakes_at_ : soc::Time::max()))
      timer_.arm_at(wakes_at_ = deadline());
  }

 private:
  void transmit(tcp::Segment& segment, size_t /*size*/, bool /*is_repeat*/) override {
    link_.send(build_segment(link_.begin_frame(link_header_), flow_, segment));
  }

  Link& link_;
  Flow flow_;
  Frame link_header_;
  soc::Timer timer_;
  soc::Time wakes_at_{};
};

Station::Station(Link& link) : link_(link) {
  link.on_frame = [this](soc::Bytes frame) { receive(frame); };
}

Station::~Station() = default;

void Station::receive(soc::Bytes frame) {
  if (const std::optional<IpAddress> wanted = address_asked_for(frame)) {
    if (is_own(*wanted)) link_.send(answer_discovery(frame, kStationMac));
    return;
  }
  const Packet packet(frame);
  if (!packet.is_ip() || !is_own(packet.destination()) || packet.destination_mac() != kStationMac)
    return;
  if (packet.is_fragment && packet.protocol == IpProtocol::kIcmp) return answer_ping(packet);
  if (!packet.checksum_field || !packet.checksums_are_right()) return;
  if (packet.is_echo_request()) answer_ping(packet);
  if (packet.is(IpProtocol::kUdp)) receive_datagram(packet);
  if (const std::optional<tcp::Segment> segment = packet.segment())
    receive_segment(packet, *segment);
}

// The request is turned round, which works for each IPv4 fragment by itself.
void Station::answer_ping(const Packet& packet) {
  Frame reply(packet.frame.begin(), packet.frame.end());
  std::ranges::copy(link_header_back(packet.frame, kStationMac), reply.begin());
  const soc::Bytes addresses = packet.addresses(reply);
  uint8_t* source = reply.data() + (addresses.data() - reply.data());
  std::rotate(source, source + addresses.size() / 2, source + addresses.size());
  const bool is_later_fragment =
      packet.is_fragment && soc::load_be16(&reply[packet.payload.offset + 6]) & 0x1fff;
  if (!is_later_fragment && packet.message().size() >= 4) {
    uint8_t* header = &reply[packet.transport];
    const uint8_t asked = std::exchange(header[0], packet.is_ipv4() ? 0 : 129);
    const uint16_t without = ~soc::load<uint16_t>(header + 2);
    soc::store(header + 2, soc::checksum_finish(without + (0xffffU - asked)));  // RFC 1624
  }
  fill_checksums(reply);
  link_.send(std::move(reply));
}

void Station::receive_datagram(const Packet& packet) {
  const Flow flow = packet.flow().reversed();
  if (flow.local.port != kEcho && flow.local.port != kCharacterGenerator) return;
  const soc::Bytes payload = flow.local.port == kEcho ? packet.message().subspan(kUdpHeaderSize)
                                                      : generated_text().first(kGeneratedDatagram);
  std::array<uint8_t, kUdpHeaderSize> header{};
  soc::store_be16(header.data(), flow.local.port);
  soc::store_be16(&header[2], flow.remote.port);
  soc::store_be16(&header[4], header.size() + payload.size());
  link_.send(build_packet(link_header_back(packet.frame, kStationMac), flow.local.address,
                          flow.remote.address, IpProtocol::kUdp, header, payload));
}

void Station::receive_segment(const Packet& packet, const tcp::Segment& segment) {
  const Flow flow = packet.flow().reversed();
  if (segment.opens())
    std::erase_if(services_,
                  [](auto& each) { return each.second->state() == tcp::State::kClosed; });
  const auto found = services_.find(flow);
  if (found != services_.end() && found->second->state() != tcp::State::kClosed) {
    found->second->receive(segment);
    found->second->serve();
  } else if (segment.opens() && is_served(flow.local.port) && services_.size() < kMostConnections) {
    Service& service = *(services_[flow] = std::make_unique<Service>(link_, packet));
    service.accept(segment);
    service.serve();
  } else if (!segment.has(tcp::kRst)) {
    link_.send(build_segment(link_header_back(packet.frame, kStationMac), flow, segment.reset()));
  }
}

}  // namespace drydock
