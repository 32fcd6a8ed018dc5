// The application that the recorded host ran, as far as a capture shows it: it has the same ports
// open, and reads and discards whatever arrives. Only a task may change it.
//
// Its questions look ahead in the capture, so no packet here may be in the feed's own memory.
#pragma once

#include <bitset>
#include <set>
#include <unordered_map>

#include "net/socket/raw.h"
#include "net/socket/tcp.h"
#include "net/socket/udp.h"
#include "tools/drydock/capture/feed.h"
#include "tools/drydock/wire/identity.h"

namespace drydock {

class StandIn {
 public:
  using Accepted = std::function<void(std::unique_ptr<TcpSocket>)>;

  StandIn(const Identity& board, Feed& feed, Accepted accepted)
      : board_(board), feed_(feed), accepted_(std::move(accepted)) {}

  // Whether the port that a SYN opens this flow to is open and was not, or the reverse.
  bool must_switch_listener(const Flow& flow);
  void switch_listener(uint16_t port);
  // Null if that cannot be done.
  std::unique_ptr<TcpSocket> connect(const Flow& flow);

  // Whether the recorded host took this UDP datagram, and the board would not.
  bool lacks_socket(const Packet& packet);
  void open_socket(const Packet& packet);
  // Repeats a UDP datagram or an echo request. It may sleep.
  void send_datagram(const Packet& recorded);

 private:
  bool note_next_frame();
  UdpSocket& udp_socket(uint16_t port);
  void keep_to_line_rate(size_t size);

  const Identity& board_;
  Feed& feed_;
  Accepted accepted_;

  bool host_is_recorded_ = false;
  std::unordered_map<Flow, bool, AddressHash> was_accepted_;  // For SYNs that are still to come.
  std::bitset<65'536> tcp_served_;
  std::bitset<65'536> udp_served_;
  std::bitset<65'536> udp_refused_;
  std::map<uint16_t, TcpSocket> listeners_;
  std::map<uint16_t, UdpSocket> udp_sockets_;
  std::set<IpAddress> groups_;
  std::optional<UdpSocket> member_;                  // Of those groups.
  std::array<std::optional<RawSocket>, 2> pingers_;  // By whether it is IPv4.
  Time line_free_at_{};
};

}  // namespace drydock
