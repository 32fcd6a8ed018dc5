// Packet sockets. One of type SOCK_DGRAM leaves the Ethernet header to the kernel.
#include "linux/etherdevice.h"
#include "linux/if_packet.h"
#include "net/socket/packet.h"
#include "net/user/user_socket.h"

namespace drydock {
namespace {

u8 kind_of(const ethhdr& header, const net_device* dev) {
  if (!dev) return PACKET_OTHERHOST;
  if (is_multicast_ether_addr(header.h_dest))
    return ether_addr_equal(header.h_dest, dev->broadcast) ? PACKET_BROADCAST : PACKET_MULTICAST;
  return ether_addr_equal(header.h_dest, dev->dev_addr) ? PACKET_HOST : PACKET_OTHERHOST;
}

// With no device, it has no link address either.
SocketName link_name(__be16 protocol, const net_device* dev, const u8* address, u8 kind = 0) {
  sockaddr_ll name{.sll_family = AF_PACKET, .sll_protocol = protocol, .sll_pkttype = kind};
  if (dev) {
    name.sll_ifindex = dev->ifindex;
    name.sll_hatype = dev->type;
    name.sll_halen = ETH_ALEN;
    std::memcpy(name.sll_addr, address, ETH_ALEN);
  }
  return bytes_of(name);
}

const net_device* device_in(const sockaddr_ll& name) {
  return std::in_range<u16>(name.sll_ifindex) ? device_with_index(name.sll_ifindex) : nullptr;
}

class UserPacketSocket : public UserSocket {
 public:
  UserPacketSocket(int socket_type, __be16 protocol)
      : UserSocket(socket_type), bound_{.sll_protocol = protocol} {
    start_listening();
  }

  int bind(SocketName name) override {
    auto wanted = value_in<sockaddr_ll>(name);
    if (name.size() < sizeof wanted || wanted.sll_family != AF_PACKET) return -EINVAL;
    if (wanted.sll_ifindex && !device_in(wanted)) return -ENODEV;
    if (!wanted.sll_protocol) wanted.sll_protocol = bound_.sll_protocol;
    if (std::exchange(bound_, wanted).sll_protocol != wanted.sll_protocol) start_listening();
    return inner_->bind({.port = static_cast<u16>(wanted.sll_ifindex)});
  }

  int name(bool of_peer, SocketName& found) override {
    if (of_peer) return -EOPNOTSUPP;
    const net_device* dev = device_in(bound_);
    found = link_name(bound_.sll_protocol, dev, dev ? dev->dev_addr : nullptr);
    found.resize(offsetof(sockaddr_ll, sll_addr) + (dev ? ETH_ALEN : 0));
    return 0;
  }

  long send(std::string_view bytes, const SocketName& to, long timeout) override {
    if (to.empty() ? type == SOCK_DGRAM : to.size() < sizeof(sockaddr_ll)) return -EINVAL;
    const sockaddr_ll target = to.empty() ? bound_ : value_in<sockaddr_ll>(to);
    const net_device* dev = device_in(target);
    if (!dev) return -ENXIO;
    ethhdr header{.h_proto = target.sll_protocol};
    std::memcpy(header.h_dest, target.sll_addr, ETH_ALEN);
    std::memcpy(header.h_source, dev->dev_addr, ETH_ALEN);
    const std::string frame = bytes_of(header).substr(0, hidden_size()).append(bytes);
    const Endpoint end{.port = static_cast<u16>(dev->ifindex)};
    const long sent = std::shared_ptr(inner_)->send(
        {reinterpret_cast<const u8*>(frame.data()), frame.size()}, &end, timeout);
    return sent < 0 ? sent : std::ssize(bytes);
  }

  int receive(SocketMessage& message, size_t /*most*/, long timeout) override {
    constexpr size_t kLongestFrame = ETH_HLEN + (64 << 10);
    const auto bytes = std::make_unique_for_overwrite<u8[]>(kLongestFrame);
    Endpoint from;
    long count = 0;
    while ((count = inner_->receive({bytes.get(), kLongestFrame}, &from, 0)) == -EAGAIN &&
           timeout) {
      timeout =
          wait_event_interruptible_timeout(waiters_, readiness() & Socket::kReadable, timeout);
      if (timeout < 0) return static_cast<int>(timeout);
    }
    if (count < 0) return static_cast<int>(count);
    const std::string_view frame(reinterpret_cast<char*>(bytes.get()), count);
    const auto header = value_in<ethhdr>(frame);
    const net_device* dev = device_with_index(from.port);
    message = {std::string(frame.substr(std::min(hidden_size(), frame.size()))),
               link_name(header.h_proto, dev, header.h_source, kind_of(header, dev))};
    return 0;
  }

  unsigned readiness() const override { return inner_->readiness(); }
  wait_queue_head_t& waiters() override { return waiters_; }

 private:
  size_t hidden_size() const { return type == SOCK_DGRAM ? ETH_HLEN : 0; }

  // The inner socket has one protocol for life, so those who wait do so here.
  void start_listening() {
    inner_ = std::make_shared<PacketSocket>(bound_.sll_protocol);
    inner_->on_wake = [this] { wake_up_all(&waiters_); };
  }

  sockaddr_ll bound_;
  wait_queue_head_t waiters_ = __WAIT_QUEUE_HEAD_INITIALIZER(waiters_);
  std::shared_ptr<PacketSocket> inner_;
};

}  // namespace

int make_packet_socket(int type, int protocol, std::unique_ptr<UserSocket>& made) {
  if (type != SOCK_RAW && type != SOCK_DGRAM) return -ESOCKTNOSUPPORT;
  made = std::make_unique<UserPacketSocket>(type, protocol);
  return 0;
}

}  // namespace drydock
