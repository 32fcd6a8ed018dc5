// The application that the recorded host ran, as far as a capture shows it: it has the same ports
// open, and reads and discards whatever arrives. Only a task may change it.
#pragma once

#include <bitset>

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

  // Whether this frame goes to a port that the recorded host had open and the board has not.
  // It looks ahead in the capture, so the packet must not be the feed's own.
  bool lacks_port(const Packet& packet);
  void open_port(const Packet& packet);

  // Null if that cannot be done.
  std::unique_ptr<TcpSocket> connect(const Flow& flow);
  void send_datagram(const Packet& recorded);

 private:
  void note(const Packet& packet);
  UdpSocket& udp_socket(uint16_t port);

  const Identity& board_;
  Feed& feed_;
  Accepted accepted_;

  bool host_is_recorded_ = false;
  std::bitset<65'536> tcp_served_;
  std::bitset<65'536> udp_served_;
  std::bitset<65'536> udp_refused_;
  std::map<uint16_t, TcpSocket> listeners_;
  std::map<uint16_t, UdpSocket> udp_sockets_;
};

}  // namespace drydock
