// UDP (RFC 768).
#include "net/socket/udp.h"

#include <algorithm>

#include "linux/udp.h"
#include "net/inet/groups.h"
#include "net/inet/snmp.h"

namespace drydock {
namespace {

PortTable ports;

skb_drop_reason check(sk_buff& skb) {
  if (!pskb_may_pull(&skb, sizeof(udphdr))) return SKB_DROP_REASON_PKT_TOO_SMALL;
  const unsigned length = be16_to_cpu(udp_hdr(&skb)->len);
  if (length < sizeof(udphdr) || length > skb.len) return SKB_DROP_REASON_PKT_TOO_SMALL;
  // Hardware has summed the whole of the IP payload.
  if (length < skb.len) skb.ip_summed = CHECKSUM_NONE;
  if (pskb_trim(&skb, length)) return SKB_DROP_REASON_NOMEM;
  // Only IPv4 may go without a checksum.
  const bool good = udp_hdr(&skb)->check ? transport_checksum_ok(skb, IPPROTO_UDP) : is_ipv4(skb);
  return good ? SKB_NOT_DROPPED_YET : SKB_DROP_REASON_UDP_CSUM;
}

}  // namespace

void udp_receive(sk_buff* skb) {
  if (const skb_drop_reason reason = check(*skb)) {
    ++snmp.udp.in_errors;
    return kfree_skb_reason(skb, reason);
  }
  const Endpoint from{source_of(*skb), be16_to_cpu(udp_hdr(skb)->source)};
  auto* socket =
      static_cast<UdpSocket*>(ports.find({destination_of(*skb), be16_to_cpu(udp_hdr(skb)->dest)}));
  if (!socket || !socket->accepts(from)) {
    ++snmp.udp.no_ports;
    return reject(skb, SKB_DROP_REASON_NO_SOCKET, Complaint::kNoPort);
  }
  const bool taken = socket->enqueue(*skb, sizeof(udphdr), from);
  ++(taken ? snmp.udp.in_datagrams : snmp.udp.receive_buffer_errors);
  kfree_skb_reason(skb, taken ? SKB_CONSUMED : SKB_DROP_REASON_SOCKET_RCVBUFF);
}

// As on Linux, only a connected socket hears of it, and only if the peer itself has refused.
void udp_error(const PathError& error) {
  auto* socket = static_cast<UdpSocket*>(ports.find(error.flow.local));
  if (socket && socket->ends().remote == error.flow.remote && error.error == ECONNREFUSED)
    socket->fail(error.error);
}

UdpSocket::~UdpSocket() {
  ports.release(*this);
  for (const auto& [index, group] : groups_) {
    if (net_device* dev = device_with_index(index)) leave_group(*dev, group, Member::kSocket);
  }
}

int UdpSocket::bind(const Endpoint& local) {
  if (ends_.local.port) return -EINVAL;
  Endpoint wanted = local;
  const int error = ports.bind(*this, wanted);
  if (!error) ends_.local = wanted;
  return error;
}

int UdpSocket::join(const IpAddress& group) {
  if (!group.is_multicast()) return -EINVAL;
  const std::optional<IpPath> path = find_path(group);
  if (!path) return -ENODEV;
  const std::pair membership(path->dev->ifindex, group);
  if (std::ranges::count(groups_, membership)) return -EADDRINUSE;
  const int error = join_group(*path->dev, group, Member::kSocket);
  if (!error) groups_.push_back(membership);
  return error;
}

long UdpSocket::send(soc::Bytes bytes, const Endpoint* to, long /*timeout*/) {
  const SoftirqsOff softirqs_off;
  if (error_) return -std::exchange(error_, 0);
  if (!to && !ends_.remote.port) return -EDESTADDRREQ;
  if (!to) to = &ends_.remote;
  if (const int error = ends_.local.port ? 0 : bind(ends_.local)) return error;
  const std::optional<IpPath> path = path_to(to->address);
  return path ? send_along(*path, to->port, bytes) : -ENETUNREACH;
}

long UdpSocket::send_from(const IpAddress& source, const Endpoint& to, soc::Bytes bytes) {
  const SoftirqsOff softirqs_off;
  std::optional<IpPath> path = find_path(to.address);
  if (!path) return -ENETUNREACH;
  path->source = source;
  return send_along(*path, to.port, bytes);
}

long UdpSocket::send_along(const IpPath& path, u16 port, soc::Bytes bytes) {
  const size_t length = sizeof(udphdr) + bytes.size();
  if (length + (path.destination.is_v4() ? sizeof(iphdr) : 0) > U16_MAX) return -EMSGSIZE;
  sk_buff* skb = allocate_ip_packet(path, length);
  if (!skb) return -ENOBUFS;
  soc::store(skb_put(skb, sizeof(udphdr)),
             udphdr{cpu_to_be16(ends_.local.port), cpu_to_be16(port), cpu_to_be16(length)});
  soc::copy(bytes, skb_put(skb, bytes.size()));
  offload_checksum(*skb, path, IPPROTO_UDP, offsetof(udphdr, check));
  ++snmp.udp.out_datagrams;
  (path.destination.is_multicast() ? ip_send_on_link : ip_send)(skb, path, IPPROTO_UDP);
  return static_cast<long>(bytes.size());
}

}  // namespace drydock
