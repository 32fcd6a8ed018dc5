#include "tools/drydock/replay/stand_in.h"

#include "kernel/time/time.h"
#include "net/socket/tcp_control_block.h"

namespace drydock {
namespace {

constexpr size_t kMostPorts = 1024;
constexpr size_t kMostGroups = 64;
constexpr size_t kMostAnswers = 8192;
constexpr size_t kBacklog = 128;

// The board's wire, at 100 Mbit/s.
constexpr Time kTimePerByte = 80ns;
constexpr Time kLongestBurst = 2ms;
constexpr size_t kLeastInFragment = 1448;
constexpr size_t kMostOverhead = 94;  // Ethernet with two tags, IPv6 and a fragment header.

bool refuses(const tcp::Segment& segment) {
  return segment.has(tcp::kRst) && segment.has(tcp::kAck) && !segment.sequence.value;
}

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

bool StandIn::note_next_frame() {
  InputFrame ahead;
  if (!feed_.peek(ahead)) return false;
  if (!ahead.fate.empty()) return true;
  const Packet packet(ahead.bytes);
  if (!packet.is_ip()) return true;
  const std::optional<tcp::Segment> segment = packet.segment();
  const bool is_open = segment && segment->has(tcp::kAck) && !segment->has(tcp::kRst);
  if (board_.has(packet.source())) {
    host_is_recorded_ = true;
    const bool accepts = is_open && segment->has(tcp::kSyn);
    if (accepts) tcp_served_[segment->source_port] = true;
    if (accepts || (segment && refuses(*segment))) {
      // Answers to a SYN that is repeated or not played are never asked for.
      if (was_accepted_.size() == kMostAnswers) was_accepted_.clear();
      was_accepted_[packet.flow()] |= accepts;
    }
    if (packet.is(soc::IpProtocol::kUdp)) udp_served_[packet.flow().local.port] = true;
    if (packet.is_icmp()) udp_refused_[refused_port(packet)] = true;
  } else if (is_open && !host_is_recorded_ && board_.has(packet.destination())) {
    tcp_served_[segment->destination_port] = true;
  }
  return true;
}

bool StandIn::must_switch_listener(const Flow& flow) {
  const uint16_t port = flow.local.port;
  const bool listens = listeners_.contains(port);
  if (!port || (listens && !host_is_recorded_)) return false;
  while (!was_accepted_.contains(flow) && note_next_frame()) {
  }
  const auto answer = was_accepted_.extract(flow);
  return listens != (answer ? answer.mapped() : tcp_served_[port]);
}

bool StandIn::lacks_socket(const Packet& packet) {
  const auto [to, port] = packet.flow().remote;
  if (udp_sockets_.contains(port))
    return to.is_multicast() && groups_.size() < kMostGroups && !groups_.contains(to);
  while (note_next_frame()) {
  }
  // Nobody refuses a datagram that is for many, so there silence shows nothing.
  return port &&
         (udp_served_[port] || (board_.has(to) && host_is_recorded_ && !udp_refused_[port]));
}

void StandIn::open_socket(const Packet& packet) {
  const auto [to, port] = packet.flow().remote;
  udp_socket(port);
  if (!to.is_multicast() || groups_.size() == kMostGroups || !groups_.insert(to).second) return;
  if (!member_) member_.emplace();
  member_->join(to);
}

void StandIn::switch_listener(uint16_t port) {
  if (listeners_.erase(port)) return;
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
  // Several connections may come from one port, as with SO_REUSEADDR.
  tcp_ports().release(*socket);
  discard_input(*socket);
  return socket;
}

// The recorded link may have been faster, and the board's queues drop what they cannot hold.
void StandIn::keep_to_line_rate(size_t size) {
  const size_t on_wire = size + (size / kLeastInFragment + 1) * kMostOverhead;
  line_free_at_ = std::max(line_free_at_, now()) + on_wire * kTimePerByte;
  if (line_free_at_ > now() + kLongestBurst) sleep_for(line_free_at_ - now() - kLongestBurst / 2);
}

void StandIn::send_datagram(const Packet& recorded) {
  const soc::Bytes message = recorded.message();
  keep_to_line_rate(message.size());
  if (recorded.is(soc::IpProtocol::kUdp)) {
    const Flow flow = recorded.flow();
    udp_socket(flow.local.port)
        .send_from(flow.local.address, flow.remote, message.subspan(kUdpHeaderSize));
    return;
  }
  std::optional<RawSocket>& pinger = pingers_[recorded.is_ipv4()];
  if (!pinger)
    discard_input(pinger.emplace(recorded.is_ipv4(), static_cast<uint8_t>(recorded.protocol)));
  const Endpoint to{recorded.destination()};
  pinger->bind({recorded.source()});
  pinger->send(message, &to);
}

}  // namespace drydock
