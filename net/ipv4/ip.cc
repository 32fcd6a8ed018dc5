// IPv4 input and output (RFC 791, RFC 1122 section 3.2).
#include <algorithm>

#include "linux/random.h"
#include "net/inet/fragments.h"
#include "net/inet/groups.h"
#include "net/inet/snmp.h"
#include "net/ipv4/ipv4.h"
#include "net/ipv4/options.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

constexpr u8 kVersionAndLength = 0x45;

u16 next_id;

// Also trims whatever the link added after the packet.
[[gnu::always_inline]] inline skb_drop_reason check_sum_and_length(sk_buff& skb,
                                                                   size_t header_size) {
  if (soc::ipv4_header_checksum({skb.data, header_size})) return SKB_DROP_REASON_IP_CSUM;
  const unsigned length = be16_to_cpu(ip_hdr(&skb)->tot_len);
  if (length > skb.len) return SKB_DROP_REASON_PKT_TOO_SMALL;
  if (length < header_size) return SKB_DROP_REASON_IP_INHDR;
  return length < skb.len && pskb_trim(&skb, length) ? SKB_DROP_REASON_NOMEM : SKB_NOT_DROPPED_YET;
}

[[gnu::always_inline]] inline skb_drop_reason check_addresses(const sk_buff& skb) {
  const iphdr& ip = *ip_hdr(&skb);
  if (skb.dev->flags & IFF_LOOPBACK) return SKB_NOT_DROPPED_YET;
  if (ipv4_is_loopback(ip.daddr) || ipv4_is_zeronet(ip.daddr) ||
      (ipv4_is_multicast(ip.daddr) && !is_member(*skb.dev, ip.daddr))) {
    return SKB_DROP_REASON_IP_INADDRERRORS;
  }
  // A host that has no address yet may broadcast, to ask for one.
  const bool nameless = ipv4_is_zeronet(ip.saddr) && !ipv4_is_lbcast(ip.daddr);
  return nameless || kind_of(ip.saddr) != AddressKind::kRemote ? SKB_DROP_REASON_IP_RPFILTER
                                                               : SKB_NOT_DROPPED_YET;
}

[[gnu::noinline]] skb_drop_reason check_with_options(sk_buff& skb) {
  if (ip_hdr(&skb)->version != 4 || ip_hdrlen(&skb) < sizeof(iphdr) ||
      !pskb_may_pull(&skb, ip_hdrlen(&skb))) {
    return SKB_DROP_REASON_IP_INHDR;
  }
  if (const skb_drop_reason reason = check_sum_and_length(skb, ip_hdrlen(&skb))) return reason;
  if (const skb_drop_reason reason = check_addresses(skb)) return reason;
  const bool goes_nowhere = !forwarding && kind_of(ip_hdr(&skb)->daddr) == AddressKind::kRemote;
  return goes_nowhere ? SKB_NOT_DROPPED_YET : receive_options(skb);
}

skb_drop_reason check_header(sk_buff& skb) {
  if (skb.pkt_type == PACKET_OTHERHOST) return SKB_DROP_REASON_OTHERHOST;
  if (!pskb_may_pull(&skb, sizeof(iphdr))) return SKB_DROP_REASON_IP_INHDR;
  if (*skb.data != kVersionAndLength) [[unlikely]]
    return check_with_options(skb);
  const skb_drop_reason reason = check_sum_and_length(skb, sizeof(iphdr));
  return reason ? reason : check_addresses(skb);
}

void deliver(sk_buff* skb) {
  const iphdr& ip = *ip_hdr(skb);
  const u8 protocol = ip.protocol;
  skb_pull(skb, ip_hdrlen(skb));
  if (ip_is_fragment(&ip)) [[unlikely]] {
    const unsigned place = be16_to_cpu(ip.frag_off);
    skb = reassemble(skb, {ip.id, protocol, (place & IP_OFFSET) * 8, (place & IP_MF) != 0});
    if (!skb) return;
  }
  if (deliver_to_transport(skb, protocol)) return;
  if (protocol == IPPROTO_IGMP) return kfree_skb_reason(skb, receive_group_message(*skb));
  ++snmp.ip.in_unknown_protocols;
  reject(skb, SKB_DROP_REASON_IP_NOPROTO, Complaint::kNoProtocol);
}

int receive(sk_buff* skb, net_device* /*dev*/, packet_type* /*type*/, net_device* /*orig_dev*/) {
  if (skb_shared(skb) && !(skb = skb_share_check(skb, GFP_ATOMIC))) return NET_RX_DROP;
  ++snmp.ip.in_receives;
  if (const skb_drop_reason reason = check_header(*skb)) [[unlikely]] {
    snmp.ip.in_header_errors +=
        reason == SKB_DROP_REASON_IP_INHDR || reason == SKB_DROP_REASON_IP_CSUM;
    kfree_skb_reason(skb, reason);
    return NET_RX_DROP;
  }
  kind_of(ip_hdr(skb)->daddr) == AddressKind::kRemote ? forward(skb) : deliver(skb);
  return NET_RX_SUCCESS;
}

// Options stay behind, as they do in reassembly.
[[gnu::noinline]] void send_in_fragments(sk_buff* skb, const IpPath& path) {
  const iphdr whole = *ip_hdr(skb);
  skb_pull(skb, ip_hdrlen(skb));
  fragment(
      skb, path, path.dev->mtu - sizeof(iphdr), 0, [&](sk_buff* piece, unsigned offset, bool more) {
        iphdr& ip = *static_cast<iphdr*>(skb_push(piece, sizeof(iphdr))) = whole;
        ip.ihl = sizeof(iphdr) / 4;
        ip.tot_len = cpu_to_be16(piece->len);
        ip.frag_off =
            cpu_to_be16(((be16_to_cpu(whole.frag_off) & ~IP_DF) + offset / 8) | (more ? IP_MF : 0));
        fill_header_checksum(ip);
        skb_reset_network_header(piece);
        arp_output(piece, path.next_hop.v4());
      });
}

[[gnu::always_inline]] inline void push_header(sk_buff* skb, const IpPath& path, u8 protocol,
                                               u8 tos, u8 ttl) {
  note_step(*skb, PacketStep::kFromTransport, protocol);
  ++snmp.ip.out_requests;
  skb_reset_transport_header(skb);
  const __be16 length = cpu_to_be16(sizeof(iphdr) + skb->len);
  const __be16 id = cpu_to_be16(next_id);
  // Each segment that the device cuts from a TCP packet takes a number.
  next_id += std::max<u16>(skb_shinfo(skb)->gso_segs, 1);
  const __be16 flags = cpu_to_be16(protocol == IPPROTO_TCP ? IP_DF : 0);
  // Summed from the values, because reading back what was just stored in pieces stalls the host.
  const uint64_t sum = uint64_t{path.source.v4()} + path.destination.v4() + length + id + flags +
                       cpu_to_be16(kVersionAndLength << 8 | tos) + cpu_to_be16(ttl << 8 | protocol);
  *static_cast<iphdr*>(skb_push(skb, sizeof(iphdr))) = {.ihl = sizeof(iphdr) / 4,
                                                        .version = 4,
                                                        .tos = tos,
                                                        .tot_len = length,
                                                        .id = id,
                                                        .frag_off = flags,
                                                        .ttl = ttl,
                                                        .protocol = protocol,
                                                        .check = soc::checksum_finish(sum),
                                                        .saddr = path.source.v4(),
                                                        .daddr = path.destination.v4()};
  skb_reset_network_header(skb);
  skb->dev = path.dev;
  skb->protocol = cpu_to_be16(ETH_P_IP);
}

packet_type ip_packets{.type = cpu_to_be16(ETH_P_IP), .func = receive};

}  // namespace

void init_ipv4() {
  next_id = get_random_u16();
  init_arp();
  dev_add_pack(&ip_packets);
}

void ipv4_output(sk_buff* skb, const IpPath& path) {
  if (skb->len > path.dev->mtu && !skb_is_gso(skb)) [[unlikely]]
    return send_in_fragments(skb, path);
  arp_output(skb, path.next_hop.v4());
}

void ipv4_send(sk_buff* skb, const IpPath& path, u8 protocol, u8 tos) {
  push_header(skb, path, protocol, tos, kDefaultHopLimit);
  ipv4_output(skb, path);
}

void ipv4_send_specially(sk_buff* skb, const IpPath& path, u8 protocol, u8 tos, u8 ttl,
                         soc::Bytes options) {
  if (skb_cow_head(skb, sizeof(iphdr) + options.size() + path.dev->hard_header_len +
                            path.dev->needed_headroom))
    return kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
  std::ranges::copy(options, static_cast<u8*>(skb_push(skb, options.size())));
  push_header(skb, path, protocol, tos, ttl);
  ip_hdr(skb)->ihl += options.size() / 4;
  fill_header_checksum(*ip_hdr(skb));
  skb_set_transport_header(skb, static_cast<int>(ip_hdrlen(skb)));
  ipv4_output(skb, path);
}

}  // namespace drydock
