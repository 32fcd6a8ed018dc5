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

  // Receives a multicast group on the first link, until the socket is closed.
  int join(const IpAddress& group);
  bool accepts(const Endpoint& from) const {
    return hears(from.address) && (!ends_.remote.port || ends_.remote.port == from.port);
  }

 private:
  std::vector<std::pair<std::string, IpAddress>> groups_;  // With the name of each one's device.
};

}  // namespace drydock
