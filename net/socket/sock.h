#pragma once

#include "linux/net.h"
#include "net/socket/tcp.h"

namespace drydock {

// What stands behind a struct socket.
struct sock {
  int family;
  std::unique_ptr<Socket> socket;

  TcpSocket* tcp() const { return dynamic_cast<TcpSocket*>(socket.get()); }
};

// Between an endpoint and the family's sockaddr. The second gives the length.
int decode_address(const sock& sk, const void* address, int length, Endpoint& to);
int encode_address(const sock& sk, const Endpoint& from, void* address);

}  // namespace drydock
