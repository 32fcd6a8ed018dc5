// UDP (RFC 768).
#include "net/ipv4/udp.h"

#include <algorithm>
#include <map>

#include "linux/icmp.h"
#include "linux/random.h"
#include "linux/udp.h"
#include "net/ipv4/ipv4.h"

namespace drydock {
namespace {

// Linux's defaults.
constexpr size_t kReceiveBuffer = 212'992;
constexpr u16 kFirstEphemeralPort = 32768;
constexpr u16 kEphemeralPorts = 28232;

std::map<u16, UdpSocket*> bound;

skb_drop_reason check(sk_buff& skb) {
  if (!pskb_may_pull(&skb, sizeof(udphdr))) return SKB_DROP_REASON_PKT_TOO_SMALL;
  const unsigned length = be16_to_cpu(udp_hdr(&skb)->len);
  if (length < sizeof(udphdr) || length > skb.len) return SKB_DROP_REASON_PKT_TOO_SMALL;
  if (pskb_trim(&skb, length)) return SKB_DROP_REASON_NOMEM;
  const iphdr& ip = *ip_hdr(&skb);
  const bool good =
      !udp_hdr(&skb)->check ||
      transport_checksum_ok(skb, csum_tcpudp_nofold(ip.saddr, ip.daddr, length, IPPROTO_UDP, 0));
  return good ? SKB_NOT_DROPPED_YET : SKB_DROP_REASON_UDP_CSUM;
}

}  // namespace

void udp_receive(sk_buff* skb) {
  if (const skb_drop_reason reason = check(*skb)) return kfree_skb_reason(skb, reason);
  const auto found = bound.find(be16_to_cpu(udp_hdr(skb)->dest));
  if (found == bound.end()) {
    icmp_send_unreachable(*skb, ICMP_PORT_UNREACH);
    return kfree_skb_reason(skb, SKB_DROP_REASON_NO_SOCKET);
  }
  UdpSocket& socket = *found->second;
  if (socket.bytes_held_ >= kReceiveBuffer)
    return kfree_skb_reason(skb, SKB_DROP_REASON_SOCKET_RCVBUFF);
  note_fate(*skb, SKB_CONSUMED);
  skb_pull(skb, sizeof(udphdr));
  socket.bytes_held_ += skb->truesize;
  __skb_queue_tail(&socket.received_, skb);
  wake_up_interruptible(&socket.readers_);
}

UdpSocket::UdpSocket() {
  skb_queue_head_init(&received_);
  init_waitqueue_head(&readers_);
}

UdpSocket::~UdpSocket() {
  bound.erase(port_);
  skb_queue_purge(&received_);
}

int UdpSocket::bind(u16 port) {
  if (port_) return -EINVAL;
  if (!port) {
    const u32 start = get_random_u32_below(kEphemeralPorts);
    for (u32 i = 0; i < kEphemeralPorts && (!port || bound.contains(port)); ++i) {
      port = kFirstEphemeralPort + (start + i) % kEphemeralPorts;
    }
  }
  if (!bound.try_emplace(port, this).second) return -EADDRINUSE;
  port_ = port;
  return 0;
}

int UdpSocket::send(const Endpoint& to, std::span<const u8> payload) {
  if (const int error = port_ ? 0 : bind(0)) return error;
  const std::optional<Path> path = find_path(to.address);
  if (!path) return -ENETUNREACH;
  const size_t length = sizeof(udphdr) + payload.size();
  if (sizeof(iphdr) + length > U16_MAX) return -EMSGSIZE;
  sk_buff* skb = allocate_ip_packet(*path, length);
  if (!skb) return -ENOBUFS;

  // The device finishes the checksum, or dev_queue_xmit() does.
  *static_cast<udphdr*>(skb_put(skb, sizeof(udphdr))) = {
      cpu_to_be16(port_), cpu_to_be16(to.port), cpu_to_be16(length),
      static_cast<__sum16>(~csum_tcpudp_magic(path->source, to.address, length, IPPROTO_UDP, 0))};
  skb->ip_summed = CHECKSUM_PARTIAL;
  skb->csum_start = skb_headroom(skb);
  skb->csum_offset = offsetof(udphdr, check);
  std::ranges::copy(payload, static_cast<u8*>(skb_put(skb, payload.size())));
  return ip_send(skb, *path, IPPROTO_UDP);
}

std::optional<UdpSocket::Datagram> UdpSocket::receive(long timeout) {
  wait_event_interruptible_timeout(readers_, !skb_queue_empty(&received_), timeout);
  sk_buff* skb = __skb_dequeue(&received_);
  if (!skb) return std::nullopt;
  bytes_held_ -= skb->truesize;
  Datagram datagram{{ip_hdr(skb)->saddr, be16_to_cpu(udp_hdr(skb)->source)},
                    std::vector<u8>(skb->len)};
  skb_copy_bits(skb, 0, datagram.payload.data(), static_cast<int>(skb->len));
  consume_skb(skb);
  return datagram;
}

}  // namespace drydock
