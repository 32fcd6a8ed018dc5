// ICMPv6 (RFC 4443): answers to echo requests, and errors for the transports.
#include "linux/icmp.h"
#include "net/inet/group_messages.h"
#include "net/inet/groups.h"
#include "net/ipv6/ipv6.h"
#include "net/ipv6/neighbour_message.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

constexpr u8 kUnreachable = 1;
constexpr u8 kPortUnreachable = 4;
constexpr u8 kPacketTooBig = 2;

void answer_echo(sk_buff* skb) {
  const std::optional<IpPath> path = path_back(*skb);
  if (!path) return kfree_skb_reason(skb, SKB_DROP_REASON_IP_OUTNOROUTES);
  if (skb_cow_head(skb, sizeof(ipv6hdr) + path->dev->hard_header_len + path->dev->needed_headroom))
    return kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
  note_fate(*skb, SKB_CONSUMED);
  icmp_hdr(skb)->type = kIcmpv6EchoReply;
  skb->ip_summed = CHECKSUM_NONE;
  skb->pkt_type = PACKET_HOST;
  icmpv6_send(skb, *path);
}

void pass_on_error(const sk_buff& skb) {
  const icmphdr& header = *icmp_hdr(&skb);
  const soc::Bytes quoted = soc::Bytes(skb.data, skb.len).subspan(sizeof header);
  if (quoted.size() < sizeof(ipv6hdr)) return;
  const auto ip = soc::load<ipv6hdr>(quoted.data());
  const bool is_refusal = header.type == kUnreachable && header.code == kPortUnreachable;
  report_path_error(IpAddress::load_v6(&ip.saddr), IpAddress::load_v6(&ip.daddr), ip.nexthdr,
                    quoted.subspan(sizeof ip),
                    header.type == kPacketTooBig ? EMSGSIZE
                    : is_refusal                 ? ECONNREFUSED
                                                 : EHOSTUNREACH,
                    std::max<u32>(be32_to_cpu(header.un.gateway), IPV6_MIN_MTU));
}

}  // namespace

void icmpv6_receive(sk_buff* skb) {
  if (!transport_checksum_ok(*skb, IPPROTO_ICMPV6))
    return kfree_skb_reason(skb, SKB_DROP_REASON_ICMP_CSUM);
  if (skb->len < sizeof(icmphdr)) return kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_SMALL);
  if (skb_linearize(skb)) return kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
  switch (const u8 type = icmp_hdr(skb)->type) {
    case kIcmpv6EchoRequest: return answer_echo(skb);
    case kIcmpv6EchoReply: return kfree_skb_reason(skb, SKB_DROP_REASON_NO_SOCKET);
    case kMldQuery: return kfree_skb_reason(skb, receive_group_message(*skb));
    case NeighbourMessage::kSolicitation:
    case NeighbourMessage::kAdvertisement: return kfree_skb_reason(skb, discover_neighbour(*skb));
    default:
      if (type >= kIcmpv6EchoRequest) return kfree_skb_reason(skb, SKB_DROP_REASON_UNHANDLED_PROTO);
      pass_on_error(*skb);
      return consume_skb(skb);
  }
}

void fill_icmpv6_checksum(sk_buff& skb, const IpPath& path) {
  auto* header = reinterpret_cast<icmphdr*>(skb.data);
  header->checksum = 0;
  header->checksum = soc::checksum_finish(
      soc::checksum_add(pseudo_header_sum(path.source, path.destination, IPPROTO_ICMPV6, skb.len),
                        {skb.data, skb.len}));
}

void icmpv6_send(sk_buff* skb, const IpPath& path, u8 hop_limit) {
  fill_icmpv6_checksum(*skb, path);
  ipv6_send(skb, path, IPPROTO_ICMPV6, hop_limit);
}

}  // namespace drydock
