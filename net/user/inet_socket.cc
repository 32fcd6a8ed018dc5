// IPv4 and IPv6 sockets, on top of those that modules use.
#include <bitset>

#include "linux/fcntl.h"
#include "net/socket/sock.h"
#include "net/socket/udp.h"
#include "net/user/user_socket.h"

namespace drydock {
namespace {

constexpr size_t kLongestMessage = 64 << 10;

class InetSocket : public UserSocket {
 public:
  explicit InetSocket(socket* owned)
      : UserSocket(owned->type), socket_(owned), sk_(*owned->sk), inner_(*sk_.socket) {}
  ~InetSocket() override { sock_release(socket_); }

  int bind(SocketName name) override {
    return kernel_bind(socket_, reinterpret_cast<sockaddr*>(name.data()),
                       static_cast<int>(name.size()));
  }

  int connect(const SocketName& name, long timeout) override {
    Endpoint remote;
    const int error = decode_address(sk_, name.data(), static_cast<int>(name.size()), remote);
    if (error || error_) return error ? error : -std::exchange(error_, 0);
    const bool is_first = sk_.tcp() && !inner_.ends().remote.port;
    const int result = inner_.connect(remote, timeout);
    // Over loopback the answer has come already, but programs expect to be told of it later.
    if (timeout || !is_first || (result && result != -ECONNREFUSED)) return result;
    error_ = -result;
    return -EINPROGRESS;
  }

  int listen(int backlog) override { return kernel_listen(socket_, backlog); }

  int accept(std::unique_ptr<UserSocket>& accepted, long timeout) override {
    socket* made = nullptr;
    int error = kernel_accept(socket_, &made, O_NONBLOCK);
    while (error == -EAGAIN && timeout) {
      timeout = wait_event_interruptible_timeout(waiters(), readiness(), timeout);
      error = timeout < 0 ? static_cast<int>(timeout) : kernel_accept(socket_, &made, O_NONBLOCK);
    }
    if (!error) accepted = std::make_unique<InetSocket>(made);
    return error;
  }

  int shutdown(int how) override {
    return sk_.tcp() && readiness() == (Socket::kWritable | Socket::kHungUp)
               ? -ENOTCONN
               : kernel_sock_shutdown(socket_, how);
  }

  int name(bool of_peer, SocketName& found) override {
    auto [local, remote] = inner_.ends();
    if (of_peer && !remote.port) return -ENOTCONN;
    if (const auto path =
            local.address.is_any() && remote.port ? find_path(remote.address) : std::nullopt)
      local.address = path->source;
    found = encode(of_peer ? remote : local);
    return 0;
  }

  long send(std::string_view bytes, const SocketName& to, long timeout) override {
    Endpoint remote;
    if (const int error =
            to.empty() ? 0 : decode_address(sk_, to.data(), static_cast<int>(to.size()), remote))
      return error;
    return inner_.send({reinterpret_cast<const u8*>(bytes.data()), bytes.size()},
                       to.empty() ? nullptr : &remote, timeout);
  }

  int receive(SocketMessage& message, size_t most, long timeout) override {
    const size_t size = type == SOCK_STREAM ? std::min(most, kLongestMessage) : kLongestMessage;
    const auto bytes = std::make_unique_for_overwrite<u8[]>(size);
    Endpoint from;
    long count = 0;
    do {
      count = inner_.receive({bytes.get(), size}, &from, timeout);
    } while (count > 0 && blocked_types_[bytes[0]]);
    if (count < 0) return static_cast<int>(count);
    message = {{reinterpret_cast<char*>(bytes.get()), static_cast<size_t>(count)},
               type == SOCK_STREAM ? "" : encode(from)};
    return 0;
  }

  unsigned readiness() const override {
    return inner_.readiness() | (error_ ? Socket::kFailed : 0U);
  }
  wait_queue_head_t& waiters() override { return inner_.waiters; }

  int set_option(int level, int option, std::string_view value) override {
    enum {
      kSocketLevel = 1,
      kKeepAlive = 9,
      kNoDelay = 1,
      kAddMembership = 35,
      kIpv6Level = 41,
      kV6Only = 26,
      kIcmpFilter = 1
    };
    const auto is = [=](int its_level, int its_option) {
      return level == its_level && option == its_option;
    };
    auto* udp = dynamic_cast<UdpSocket*>(&inner_);
    if (is(kSocketLevel, kKeepAlive)) {
      if (sk_.tcp()) sk_.tcp()->set_keep_alive(value_in<int>(value));
    } else if (is(IPPROTO_TCP, kNoDelay) && sk_.tcp()) {
      sk_.tcp()->set_no_delay(value_in<int>(value));
    } else if (is(IPPROTO_IP, kAddMembership) && udp) {
      return udp->join(value_in<u32>(value));
    } else if (is(IPPROTO_ICMPV6, kIcmpFilter) && type == SOCK_RAW && sk_.family == AF_INET6) {
      blocked_types_ = value_in<decltype(blocked_types_)>(value);
    } else if (!is(kIpv6Level, kV6Only) || value_in<int>(value)) {
      return -ENOPROTOOPT;
    }
    return 0;
  }

  int take_error() override {
    if (error_) return std::exchange(error_, 0);
    return readiness() & Socket::kFailed ? -static_cast<int>(inner_.receive({}, nullptr, 0)) : 0;
  }

 private:
  SocketName encode(const Endpoint& end) const {
    SocketName name(sizeof(sockaddr_in6), '\0');
    name.resize(encode_address(sk_, end, name.data()));
    return name;
  }

  socket* socket_;
  const sock& sk_;
  Socket& inner_;
  int error_ = 0;
  std::bitset<256> blocked_types_;  // Of ICMPv6 message.
};

}  // namespace

int make_inet_socket(int family, int type, int protocol, std::unique_ptr<UserSocket>& made) {
  socket* inner = nullptr;
  const int error = sock_create_kern(&init_net, family, type, protocol, &inner);
  if (!error) made = std::make_unique<InetSocket>(inner);
  return error;
}

}  // namespace drydock
