#pragma once

#include <optional>
#include <span>
#include <vector>

#include "linux/skbuff.h"

namespace drydock {

struct Endpoint {
  __be32 address = 0;
  u16 port = 0;
  bool operator==(const Endpoint&) const = default;
};

class UdpSocket {
 public:
  struct Datagram {
    Endpoint from;
    std::vector<u8> payload;
  };

  UdpSocket();
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  // Port 0 picks a free one. These return 0 or a negative errno.
  int bind(u16 port);
  int send(const Endpoint& to, std::span<const u8> payload);

  // Sleeps for at most `timeout` jiffies.
  std::optional<Datagram> receive(long timeout);

 private:
  friend void udp_receive(sk_buff* skb);

  u16 port_ = 0;
  sk_buff_head received_{};
  size_t bytes_held_ = 0;
  wait_queue_head_t readers_{};
};

}  // namespace drydock
