#include "net/socket/raw.h"

#include <algorithm>

#include "net/ipv6/ipv6.h"

namespace drydock {
namespace {

std::vector<RawSocket*> sockets;

}  // namespace

bool raw_receive(const sk_buff& skb, u8 protocol) {
  bool wanted = false;
  for (RawSocket* socket : sockets) wanted |= socket->offer(skb, protocol);
  return wanted;
}

RawSocket::RawSocket(bool v4, u8 protocol) : v4_(v4), protocol_(protocol) {
  sockets.push_back(this);
}

RawSocket::~RawSocket() { std::erase(sockets, this); }

int RawSocket::bind(const Endpoint& local) {
  if (!local.address.is_any() && kind_of(local.address) == AddressKind::kRemote)
    return -EADDRNOTAVAIL;
  ends_.local.address = local.address;
  return 0;
}

bool RawSocket::offer(const sk_buff& skb, u8 protocol) {
  const IpAddress& own = ends_.local.address;
  return protocol == protocol_ && is_ipv4(skb) == v4_ && hears(source_of(skb)) &&
         (own.is_any() || own == destination_of(skb)) &&
         (protocol != IPPROTO_ICMPV6 || transport_checksum_ok(skb, protocol)) &&
         enqueue(skb, v4_ ? skb_network_offset(&skb) : 0, {source_of(skb)});
}

long RawSocket::send(soc::Bytes bytes, const Endpoint* to, long /*timeout*/) {
  const SoftirqsOff softirqs_off;
  if (!to && ends_.remote.address.is_any()) return -EDESTADDRREQ;
  const IpAddress& destination = (to ? *to : ends_.remote).address;
  const bool needs_checksum = !v4_ && protocol_ == IPPROTO_ICMPV6;
  if (destination.is_v4() != v4_) return -EAFNOSUPPORT;
  if (needs_checksum && bytes.size() < 4) return -EINVAL;
  if (bytes.size() + (v4_ ? sizeof(iphdr) : 0) > U16_MAX) return -EMSGSIZE;
  const std::optional<IpPath> path = path_to(destination);
  if (!path) return -ENETUNREACH;
  sk_buff* skb = allocate_ip_packet(*path, bytes.size());
  if (!skb) return -ENOBUFS;
  soc::copy(bytes, skb_put(skb, bytes.size()));
  needs_checksum ? icmpv6_send(skb, *path) : ip_send(skb, *path, protocol_);
  return static_cast<long>(bytes.size());
}

}  // namespace drydock
