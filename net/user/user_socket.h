// Sockets as programs see them, whatever their family. Results and timeouts are as in
// net/socket/socket.h.
#pragma once

#include <memory>
#include <string>

#include "linux/net.h"
#include "net/socket/socket.h"

namespace drydock {

inline constexpr int kLocalFamily = 1, kNetlinkFamily = 16;

// The bytes of a sockaddr.
using SocketName = std::string;

struct SocketMessage {
  std::string bytes;
  SocketName from;
};

class UserSocket {
 public:
  explicit UserSocket(int socket_type) : type(socket_type) {}
  UserSocket(const UserSocket&) = delete;
  UserSocket& operator=(const UserSocket&) = delete;
  virtual ~UserSocket() = default;

  virtual int bind(SocketName name) = 0;
  virtual int connect(const SocketName& name, long timeout) { return -EOPNOTSUPP; }
  virtual int listen(int backlog) { return -EOPNOTSUPP; }
  virtual int accept(std::unique_ptr<UserSocket>& accepted, long timeout) { return -EOPNOTSUPP; }
  virtual int shutdown(int how) { return -EOPNOTSUPP; }
  virtual int name(bool of_peer, SocketName& found) = 0;
  // `to` may be empty.
  virtual long send(std::string_view bytes, const SocketName& to, long timeout) = 0;
  // Takes a whole datagram, or at most `most` bytes of a stream.
  virtual int receive(SocketMessage& message, size_t most, long timeout) = 0;
  virtual unsigned readiness() const = 0;
  virtual wait_queue_head_t& waiters() = 0;
  virtual int set_option(int level, int option, std::string_view value) { return -ENOPROTOOPT; }
  // For SO_ERROR.
  virtual int take_error() { return 0; }

  const int type;
};

// These give 0 or a negative errno.
int make_inet_socket(int family, int type, int protocol, std::unique_ptr<UserSocket>& made);
int make_packet_socket(int type, int protocol, std::unique_ptr<UserSocket>& made);
int make_local_socket(int type, std::unique_ptr<UserSocket>& made);
int make_local_pair(int type, std::unique_ptr<UserSocket>& first,
                    std::unique_ptr<UserSocket>& second);
int make_netlink_socket(int type, int protocol, std::unique_ptr<UserSocket>& made);

// The ioctls on network devices and routes, which any socket takes.
long control_interface(unsigned command, void __user* argument);
// As programs see them, with IFF_RUNNING and its kin.
unsigned interface_flags(const net_device& dev);
// The device that reaches `gateway`, if `dev` is null.
int add_route_via(net_device* dev, const Subnet& to, const std::optional<IpAddress>& gateway);

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// What is missing from the end reads as zeros.
template <class T>
T value_in(std::string_view bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace drydock
