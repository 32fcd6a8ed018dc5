#pragma once

#include "net/socket/socket.h"

namespace drydock {

// Sends whole frames, and gets a copy of each of one EtherType that arrives. An endpoint's port is
// the index of a device.
class PacketSocket : public DatagramSocket, packet_type {
 public:
  explicit PacketSocket(__be16 protocol);
  ~PacketSocket() override { dev_remove_pack(this); }

  int bind(const Endpoint& local) override;
  int connect(const Endpoint& /*remote*/, long /*timeout*/) override { return -EOPNOTSUPP; }
  long send(soc::Bytes bytes, const Endpoint* to = nullptr, long timeout = kForever) override;
};

}  // namespace drydock
