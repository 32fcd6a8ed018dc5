#pragma once

#include "net/socket/socket.h"

namespace drydock {

class UdpSocket : public DatagramSocket {
 public:
  ~UdpSocket() override;

  int bind(const Endpoint& local) override;
  long send(soc::Bytes bytes, const Endpoint* to = nullptr, long timeout = kForever) override;
  // The same for one destination, giving 0 for success.
  int send(const Endpoint& to, soc::Bytes bytes) { return std::min(send(bytes, &to), 0L); }

  // From this address of the host's or the unspecified one, as with IP_PKTINFO. It has to be bound.
  long send_from(const IpAddress& source, const Endpoint& to, soc::Bytes bytes);

  // Receives a multicast group on the link that leads to it, until the socket is closed.
  int join(const IpAddress& group);
  bool accepts(const Endpoint& from) const {
    return hears(from.address) && (!ends_.remote.port || ends_.remote.port == from.port);
  }

 private:
  long send_along(const IpPath& path, u16 port, soc::Bytes bytes);

  std::vector<std::pair<int, IpAddress>> groups_;  // With the index of each one's device.
};

}  // namespace drydock
