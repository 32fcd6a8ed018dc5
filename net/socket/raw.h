#pragma once

#include "net/socket/socket.h"

namespace drydock {

// Sends messages of one IP protocol, and gets a copy of each that arrives. As on Linux, those come
// with their header for IPv4 and without it for IPv6, and ICMPv6 gets its checksum filled in.
class RawSocket : public DatagramSocket {
 public:
  RawSocket(bool v4, u8 protocol);
  ~RawSocket() override;

  int bind(const Endpoint& local) override;
  long send(soc::Bytes bytes, const Endpoint* to = nullptr, long timeout = kForever) override;

  // False if the packet is not for this socket.
  bool offer(const sk_buff& skb, u8 protocol);

 private:
  bool v4_;
  u8 protocol_;
};

}  // namespace drydock
