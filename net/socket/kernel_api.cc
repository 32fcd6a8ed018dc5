// linux/net.h, on top of the socket classes.
#include <algorithm>

#include "linux/fs.h"
#include "linux/if_packet.h"
#include "linux/net.h"
#include "net/socket/packet.h"
#include "net/socket/raw.h"
#include "net/socket/sock.h"
#include "net/socket/udp.h"

namespace drydock {

int decode_address(const sock& sk, const void* address, int length, Endpoint& to) {
  const size_t needed = sk.family == AF_INET    ? sizeof(sockaddr_in)
                        : sk.family == AF_INET6 ? offsetof(sockaddr_in6, sin6_scope_id)
                                                : sizeof(sockaddr_ll);
  if (length < static_cast<int>(needed)) return -EINVAL;
  if (soc::load<sa_family_t>(address) != sk.family) return -EAFNOSUPPORT;
  if (sk.family == AF_INET) {
    const auto given = soc::load<sockaddr_in>(address);
    to = {given.sin_addr.s_addr, be16_to_cpu(given.sin_port)};
  } else if (sk.family == AF_INET6) {
    const auto* given = static_cast<const sockaddr_in6*>(address);
    to = {IpAddress::load_v6(&given->sin6_addr), be16_to_cpu(given->sin6_port)};
  } else {
    to.port = soc::load<sockaddr_ll>(address).sll_ifindex;
  }
  return 0;
}

int encode_address(const sock& sk, const Endpoint& from, void* address) {
  const auto put = [address](const auto& value) -> int {
    soc::store(address, value);
    return sizeof value;
  };
  if (sk.family == AF_PACKET)
    return put(sockaddr_ll{.sll_family = AF_PACKET, .sll_ifindex = from.port});
  const __be16 port = cpu_to_be16(from.port);
  return sk.family == AF_INET
             ? put(sockaddr_in{AF_INET, port, {from.address.v4()}})
             : put(sockaddr_in6{AF_INET6, port, 0, std::bit_cast<in6_addr>(from.address)});
}

namespace {

long timeout_unless(bool nonblocking) { return nonblocking ? 0 : kForever; }

int bind_socket(socket* sock, sockaddr* address, int length) {
  might_sleep();
  Endpoint local;
  const int error = decode_address(*sock->sk, address, length, local);
  return error ? error : sock->sk->socket->bind(local);
}

int connect_socket(socket* sock, sockaddr* address, int length, int flags) {
  might_sleep();
  Endpoint remote;
  const int error = decode_address(*sock->sk, address, length, remote);
  return error ? error : sock->sk->socket->connect(remote, timeout_unless(flags & O_NONBLOCK));
}

int listen_on(socket* sock, int backlog) {
  return sock->sk->tcp() ? sock->sk->tcp()->listen(backlog) : -EOPNOTSUPP;
}

int get_name(socket* sock, sockaddr* address, int peer) {
  const Flow& ends = sock->sk->socket->ends();
  if (peer && !ends.remote.port) return -ENOTCONN;
  return encode_address(*sock->sk, peer ? ends.remote : ends.local, address);
}

int shut_down(socket* sock, int how) {
  if (how < SHUT_RD || how > SHUT_RDWR) return -EINVAL;
  if (how != SHUT_WR) sock->sk->socket->stop_receiving();
  if (sock->sk->tcp() && how != SHUT_RD) sock->sk->tcp()->finish();
  return 0;
}

const proto_ops kOps{bind_socket, connect_socket, listen_on, get_name, shut_down};

// The struct is the module's to release, so it is allocated where a leak of it shows.
int wrap(int family, int type, std::unique_ptr<Socket> inner, socket** made) {
  *made = static_cast<socket*>(kmalloc(sizeof(socket), GFP_KERNEL));
  if (!*made) return -ENOMEM;
  **made = {static_cast<short>(type), new sock{family, std::move(inner)}, &kOps};
  return 0;
}

}  // namespace

int sock_create_kern(net* /*net*/, int family, int type, int protocol, socket** made) {
  might_sleep();
  std::unique_ptr<Socket> inner;
  if (family == AF_PACKET) {
    if (type != SOCK_RAW) return -ESOCKTNOSUPPORT;
    inner = std::make_unique<PacketSocket>(protocol);
  } else if (family != AF_INET && family != AF_INET6) {
    return -EAFNOSUPPORT;
  } else if (type == SOCK_STREAM && (!protocol || protocol == IPPROTO_TCP)) {
    inner = std::make_unique<TcpSocket>();
  } else if (type == SOCK_DGRAM && (!protocol || protocol == IPPROTO_UDP)) {
    inner = std::make_unique<UdpSocket>();
  } else if (type == SOCK_RAW && protocol > 0 && protocol < U8_MAX) {
    inner = std::make_unique<RawSocket>(family == AF_INET, protocol);
  } else {
    return type >= SOCK_STREAM && type <= SOCK_RAW ? -EPROTONOSUPPORT : -ESOCKTNOSUPPORT;
  }
  return wrap(family, type, std::move(inner), made);
}

void sock_release(socket* sock) {
  might_sleep();
  delete sock->sk;
  kfree(sock);
}

int kernel_accept(socket* sock, socket** accepted, int flags) {
  might_sleep();
  *accepted = nullptr;
  if (!sock->sk->tcp()) return -EOPNOTSUPP;
  std::unique_ptr<TcpSocket> inner;
  const int error = sock->sk->tcp()->accept(inner, timeout_unless(flags & O_NONBLOCK));
  return error ? error : wrap(sock->sk->family, SOCK_STREAM, std::move(inner), accepted);
}

int kernel_sendmsg(socket* sock, msghdr* message, kvec* pieces, size_t count, size_t size) {
  might_sleep();
  Endpoint to;
  if (const int error = message->msg_name
                            ? decode_address(*sock->sk, message->msg_name, message->msg_namelen, to)
                            : 0)
    return error;
  std::vector<u8> bytes;
  for (const kvec& piece : std::span(pieces, count)) {
    const auto* start = static_cast<const u8*>(piece.iov_base);
    bytes.insert(bytes.end(), start, start + std::min(piece.iov_len, size - bytes.size()));
  }
  return sock->sk->socket->send(bytes, message->msg_name ? &to : nullptr,
                                timeout_unless(message->msg_flags & MSG_DONTWAIT));
}

int kernel_recvmsg(socket* sock, msghdr* message, kvec* pieces, size_t count, size_t size,
                   int flags) {
  might_sleep();
  std::vector<u8> bytes(size);
  Endpoint from;
  long total = 0;
  for (long got = 1; got > 0 && total < std::ssize(bytes); total += std::max(got, 0L)) {
    if (total && !(flags & MSG_WAITALL && sock->sk->tcp())) break;
    got = sock->sk->socket->receive(std::span(bytes).subspan(total), &from,
                                    timeout_unless(flags & MSG_DONTWAIT));
    if (got < 0 && !total) return got;
  }
  if (message->msg_name) message->msg_namelen = encode_address(*sock->sk, from, message->msg_name);
  soc::Bytes rest = soc::Bytes(bytes).first(total);
  for (const kvec& piece : std::span(pieces, count)) {
    const size_t part = std::min(piece.iov_len, rest.size());
    std::copy_n(rest.begin(), part, static_cast<u8*>(piece.iov_base));
    rest = rest.subspan(part);
  }
  return total;
}

void sock_set_keepalive(sock* sk) {
  if (sk->tcp()) sk->tcp()->set_keep_alive(true);
}

void tcp_sock_set_nodelay(sock* sk) {
  if (sk->tcp()) sk->tcp()->set_no_delay(true);
}

}  // namespace drydock
