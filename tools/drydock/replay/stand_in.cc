#include "tools/drydock/replay/stand_in.h"

namespace drydock {
namespace {

constexpr size_t kMostPorts = 1024;
constexpr size_t kBacklog = 128;

void discard_input(Socket& socket) {
  socket.on_wake = [&socket] {
    static std::array<uint8_t, 64 << 10> scratch;
    while (socket.receive(scratch, nullptr, 0) > 0) {
    }
  };
  socket.on_wake();
}

// The highest port makes way, since it is the likeliest to have been a client's.
template <class Kind>
Kind& bound_socket(std::map<uint16_t, Kind>& sockets, uint16_t port) {
  const SoftirqsOff softirqs_off;
  if (sockets.size() == kMostPorts) sockets.erase(std::prev(sockets.end()));
  Kind& socket = sockets[port];
  socket.bind({{}, port});
  return socket;
}

// The port that this ICMP message calls closed, or 0.
uint16_t refused_port(const Packet& packet) {
  const soc::Bytes message = packet.message();
  const bool v4 = packet.is_ipv4();
  if (message.size() <= 8 || message[0] != (v4 ? 3 : 1) || message[1] != (v4 ? 3 : 4)) return 0;
  const size_t field = 8 + (v4 ? (message[8] & 0xf) * 4 : 40) + 2;
  return field + 2 <= message.size() ? soc::load_be16(&message[field]) : 0;
}

}  // namespace

void StandIn::note(const Packet& packet) {
  if (!packet.is_ip()) return;
  const std::optional<tcp::Segment> segment = packet.segment();
  const bool is_open = segment && segment->has(tcp::kAck) && !segment->has(tcp::kRst);
  if (board_.has(packet.source())) {
    host_is_recorded_ = true;
    if (is_open && segment->has(tcp::kSyn)) tcp_served_[segment->source_port] = true;
    if (packet.is(soc::IpProtocol::kUdp)) udp_served_[packet.flow().local.port] = true;
    if (packet.is_icmp()) udp_refused_[refused_port(packet)] = true;
  } else if (is_open && !host_is_recorded_ && board_.has(packet.destination())) {
    tcp_served_[segment->destination_port] = true;
  }
}

bool StandIn::lacks_port(const Packet& packet) {
  const uint16_t port = packet.flow().remote.port;
  const bool is_tcp = packet.is(soc::IpProtocol::kTcp);
  if (!port || (is_tcp ? listeners_.contains(port) : udp_sockets_.contains(port))) return false;
  for (InputFrame ahead; feed_.peek(ahead);) {
    if (ahead.fate.empty()) note(Packet(ahead.bytes));
  }
  if (is_tcp) return tcp_served_[port];
  return udp_served_[port] || (host_is_recorded_ && !udp_refused_[port]);
}

void StandIn::open_port(const Packet& packet) {
  const uint16_t port = packet.flow().remote.port;
  if (packet.is(soc::IpProtocol::kUdp)) return void(udp_socket(port));
  TcpSocket& listener = bound_socket(listeners_, port);
  listener.set_no_delay(true);
  listener.listen(kBacklog);
  listener.on_wake = [this, &listener] {
    for (std::unique_ptr<TcpSocket> socket; !listener.accept(socket, 0);) {
      discard_input(*socket);
      accepted_(std::move(socket));
    }
  };
}

UdpSocket& StandIn::udp_socket(uint16_t port) {
  if (!udp_sockets_.contains(port)) discard_input(bound_socket(udp_sockets_, port));
  return udp_sockets_[port];
}

std::unique_ptr<TcpSocket> StandIn::connect(const Flow& flow) {
  auto socket = std::make_unique<TcpSocket>();
  socket->set_no_delay(true);
  if (socket->bind(flow.local) || socket->connect(flow.remote, 0) != -EINPROGRESS) return nullptr;
  discard_input(*socket);
  return socket;
}

void StandIn::send_datagram(const Packet& recorded) {
  const Flow flow = recorded.flow();
  udp_socket(flow.local.port).send(flow.remote, recorded.message().subspan(kUdpHeaderSize));
}

}  // namespace drydock
