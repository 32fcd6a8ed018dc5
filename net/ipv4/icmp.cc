// ICMP (RFC 792): answers to echo and timestamp requests, and errors for the transports.
#include "linux/icmp.h"

#include "net/inet/snmp.h"
#include "net/ipv4/ipv4.h"
#include "net/ipv4/options.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

constexpr unsigned kTimestampSize = sizeof(icmphdr) + 3 * sizeof(__be32);

void turn_into_echo_reply(sk_buff& skb) {
  icmphdr& header = *icmp_hdr(&skb);
  __sum16 sum = header.checksum;
  csum_replace2(&sum, cpu_to_be16(ICMP_ECHO << 8), cpu_to_be16(ICMP_ECHOREPLY << 8));
  header.type = ICMP_ECHOREPLY;
  header.checksum = sum;
  // The short cut gives 0 for a reply that is all zeros, whose checksum has to be 0xffff.
  if (!sum) fill_icmp_checksum(skb);
}

void turn_into_timestamp_reply(sk_buff& skb) {
  skb_trim(&skb, kTimestampSize);
  icmp_hdr(&skb)->type = ICMP_TIMESTAMPREPLY;
  icmp_hdr(&skb)->code = 0;
  const u32 milliseconds = milliseconds_since_midnight();
  soc::store_be32(skb.tail - 2 * sizeof(__be32), milliseconds);
  soc::store_be32(skb.tail - sizeof(__be32), milliseconds);
  fill_icmp_checksum(skb);
}

[[gnu::noinline]] void send_with_options(sk_buff* skb, const IpPath& path) {
  const iphdr& request = *ip_hdr(skb);
  const std::optional<std::vector<u8>> options = options_for_reply(request, path.source.v4());
  if (!options) return kfree_skb_reason(skb, SKB_DROP_REASON_IP_INHDR);
  ipv4_send_specially(skb, path, IPPROTO_ICMP, request.tos, kDefaultHopLimit, *options);
}

// The request's own buffer carries the reply, so its payload is never copied.
[[gnu::always_inline]] inline void answer(sk_buff* skb, void (*turn_into_reply)(sk_buff&)) {
  // As on Linux, a request to many hosts gets no answer.
  const __be32 own = ip_hdr(skb)->daddr;
  if (kind_of(own) != AddressKind::kLocal) return consume_skb(skb);
  std::optional<IpPath> path = find_path(ip_hdr(skb)->saddr);
  if (!path) return kfree_skb_reason(skb, SKB_DROP_REASON_IP_OUTNOROUTES);
  path->source = own;
  const u8 tos = ip_hdr(skb)->tos;
  const bool has_options = ip_hdrlen(skb) != sizeof(iphdr);
  if ((skb_is_nonlinear(skb) && skb_linearize(skb)) ||
      skb_cow_head(skb, sizeof(iphdr) + path->dev->hard_header_len + path->dev->needed_headroom)) {
    return kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
  }
  note_fate(*skb, SKB_CONSUMED);
  turn_into_reply(*skb);
  skb->ip_summed = CHECKSUM_NONE;
  skb->pkt_type = PACKET_HOST;
  if (has_options) [[unlikely]]
    return send_with_options(skb, *path);
  ipv4_send(skb, *path, IPPROTO_ICMP, tos);
}

void pass_on_unreachable(sk_buff& skb) {
  if (skb_linearize(&skb) || skb.len < sizeof(icmphdr) + sizeof(iphdr)) return;
  const icmphdr& header = *icmp_hdr(&skb);
  const soc::Bytes quoted = soc::Bytes(skb.data, skb.len).subspan(sizeof header);
  const auto ip = soc::load<iphdr>(quoted.data());
  const size_t header_size = ip.ihl * size_t{4};
  if (header_size < sizeof ip || header_size > quoted.size()) return;
  report_path_error(ip.saddr, ip.daddr, ip.protocol, quoted.subspan(header_size),
                    header.code == ICMP_FRAG_NEEDED    ? EMSGSIZE
                    : header.code == ICMP_PORT_UNREACH ? ECONNREFUSED
                                                       : EHOSTUNREACH,
                    be32_to_cpu(header.un.gateway) & U16_MAX);
}

}  // namespace

void icmp_receive(sk_buff* skb) {
  ++snmp.icmp.in_messages;
  if (!transport_checksum_ok(*skb, IPPROTO_ICMP)) {
    ++snmp.icmp.in_checksum_errors;
    return kfree_skb_reason(skb, SKB_DROP_REASON_ICMP_CSUM);
  }
  if (!pskb_may_pull(skb, sizeof(icmphdr)))
    return kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_SMALL);
  switch (const u8 type = icmp_hdr(skb)->type) {
    case ICMP_ECHO: ++snmp.icmp.in_echoes; return answer(skb, turn_into_echo_reply);
    case ICMP_TIMESTAMP:
      // Only the first of its three times has to be there.
      if (skb->len < sizeof(icmphdr) + sizeof(__be32))
        return kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_SMALL);
      if (skb_put_padto(skb, kTimestampSize)) return;
      return answer(skb, turn_into_timestamp_reply);
    case ICMP_ECHOREPLY: return kfree_skb_reason(skb, SKB_DROP_REASON_NO_SOCKET);
    case ICMP_DEST_UNREACH: pass_on_unreachable(*skb); return consume_skb(skb);
    default:
      return kfree_skb_reason(
          skb, type > NR_ICMP_TYPES ? SKB_DROP_REASON_UNHANDLED_PROTO : SKB_CONSUMED);
  }
}

void fill_icmp_checksum(sk_buff& skb) {
  auto* header = reinterpret_cast<icmphdr*>(skb.data);
  header->checksum = 0;
  header->checksum = soc::checksum({skb.data, skb.len});
}

}  // namespace drydock
