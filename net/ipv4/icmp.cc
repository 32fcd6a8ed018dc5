// ICMP (RFC 792): answers to echo and timestamp requests, and "destination unreachable".
#include "linux/icmp.h"

#include <algorithm>
#include <array>

#include "linux/if_vlan.h"
#include "net/ipv4/ipv4.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

constexpr size_t kLongestError = 576;  // RFC 1812 section 4.3.2.3
constexpr u8 kInternetworkControl = 0xc0;
constexpr u8 kTosBits = 0x1e;
constexpr unsigned kTimestampSize = sizeof(icmphdr) + 3 * sizeof(__be32);
constexpr Time kDay = 24h;

// Like Linux, allows each host a burst of six errors and then one a second.
bool may_send_error(__be32 peer) {
  constexpr Time kInterval = 1s;
  constexpr int kBurst = 6;
  struct Bucket {
    __be32 peer;
    Time full_at;
  };
  static std::array<Bucket, 256> buckets;
  Bucket& bucket = buckets[peer * 0x9e37'79b1U >> 24];
  if (bucket.peer != peer) bucket = {peer, {}};
  if (bucket.full_at - now() > (kBurst - 1) * kInterval) return false;
  bucket.full_at = std::max(bucket.full_at, now()) + kInterval;
  return true;
}

// The way back to the packet's sender, from the address that it used. None for a broadcast.
std::optional<Path> path_back(const sk_buff& skb) {
  const iphdr& ip = *ip_hdr(&skb);
  std::optional<Path> path =
      kind_of(ip.daddr) == AddressKind::kLocal ? find_path(ip.saddr) : std::nullopt;
  if (path) path->source = ip.daddr;
  return path;
}

void fill_checksum(sk_buff& skb) {
  auto* header = reinterpret_cast<icmphdr*>(skb.data);
  header->checksum = 0;
  header->checksum = soc::checksum({skb.data, skb.len});
}

void turn_into_echo_reply(sk_buff& skb) {
  icmphdr& header = *icmp_hdr(&skb);
  __sum16 sum = header.checksum;
  csum_replace2(&sum, cpu_to_be16(ICMP_ECHO << 8), cpu_to_be16(ICMP_ECHOREPLY << 8));
  header.type = ICMP_ECHOREPLY;
  header.checksum = sum;
  // The short cut gives 0 for a reply that is all zeros, whose checksum has to be 0xffff.
  if (!sum) fill_checksum(skb);
}

void turn_into_timestamp_reply(sk_buff& skb) {
  skb_trim(&skb, kTimestampSize);
  icmp_hdr(&skb)->type = ICMP_TIMESTAMPREPLY;
  icmp_hdr(&skb)->code = 0;
  const u32 milliseconds = now() % kDay / 1ms;
  soc::store_be32(skb.tail - 2 * sizeof(__be32), milliseconds);
  soc::store_be32(skb.tail - sizeof(__be32), milliseconds);
  fill_checksum(skb);
}

// The request's own buffer carries the reply, so its payload is never copied.
void answer(sk_buff* skb, void (*turn_into_reply)(sk_buff&)) {
  const std::optional<Path> path = path_back(*skb);
  if (!path)
    return kfree_skb_reason(skb, kind_of(ip_hdr(skb)->daddr) == AddressKind::kLocal
                                     ? SKB_DROP_REASON_IP_OUTNOROUTES
                                     : SKB_CONSUMED);
  if (sizeof(iphdr) + skb->len > path->dev->mtu)
    return kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_BIG);
  const u8 tos = ip_hdr(skb)->tos;
  if (skb_linearize(skb) ||
      skb_cow_head(skb, sizeof(iphdr) + path->dev->hard_header_len + path->dev->needed_headroom)) {
    return kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
  }
  note_fate(*skb, SKB_CONSUMED);
  turn_into_reply(*skb);
  skb->ip_summed = CHECKSUM_NONE;
  skb->pkt_type = PACKET_HOST;
  __vlan_hwaccel_clear_tag(skb);
  ip_send(skb, *path, IPPROTO_ICMP, tos);
}

}  // namespace

void icmp_receive(sk_buff* skb) {
  if (!transport_checksum_ok(*skb, 0)) return kfree_skb_reason(skb, SKB_DROP_REASON_ICMP_CSUM);
  if (!pskb_may_pull(skb, sizeof(icmphdr)))
    return kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_SMALL);
  switch (const u8 type = icmp_hdr(skb)->type) {
    case ICMP_ECHO: return answer(skb, turn_into_echo_reply);
    case ICMP_TIMESTAMP:
      if (skb->len < kTimestampSize) return kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_SMALL);
      return answer(skb, turn_into_timestamp_reply);
    case ICMP_ECHOREPLY: return kfree_skb_reason(skb, SKB_DROP_REASON_NO_SOCKET);
    default:
      return kfree_skb_reason(
          skb, type > NR_ICMP_TYPES ? SKB_DROP_REASON_UNHANDLED_PROTO : SKB_CONSUMED);
  }
}

void icmp_send_unreachable(const sk_buff& offender, u8 code) {
  const std::optional<Path> path =
      offender.pkt_type == PACKET_HOST ? path_back(offender) : std::nullopt;
  if (!path || !may_send_error(path->destination)) return;
  const int start = skb_network_offset(&offender);
  const size_t room =
      std::min<size_t>(kLongestError, path->dev->mtu) - sizeof(iphdr) - sizeof(icmphdr);
  const size_t quoted = std::min<size_t>(offender.len - start, room);
  sk_buff* skb = allocate_ip_packet(*path, sizeof(icmphdr) + quoted);
  if (!skb) return;
  soc::store(skb_put(skb, sizeof(icmphdr)), icmphdr{.type = ICMP_DEST_UNREACH, .code = code});
  skb_copy_bits(&offender, start, skb_put(skb, quoted), static_cast<int>(quoted));
  fill_checksum(*skb);
  ip_send(skb, *path, IPPROTO_ICMP, (ip_hdr(&offender)->tos & kTosBits) | kInternetworkControl);
}

}  // namespace drydock
