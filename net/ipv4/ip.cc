// IPv4 input and output (RFC 791, RFC 1122 section 3.2).
#include "linux/icmp.h"
#include "linux/random.h"
#include "net/ipv4/ipv4.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

constexpr u8 kVersionAndLength = 0x45;
constexpr u8 kDefaultTtl = 64;

u16 next_id;

// Checks the header, and trims whatever the link added after the packet.
skb_drop_reason check_header(sk_buff& skb) {
  if (skb.pkt_type == PACKET_OTHERHOST) return SKB_DROP_REASON_OTHERHOST;
  if (!pskb_may_pull(&skb, sizeof(iphdr)) || ip_hdr(&skb)->version != 4 ||
      ip_hdrlen(&skb) < sizeof(iphdr) || !pskb_may_pull(&skb, ip_hdrlen(&skb))) {
    return SKB_DROP_REASON_IP_INHDR;
  }
  if (soc::checksum({skb.data, ip_hdrlen(&skb)})) return SKB_DROP_REASON_IP_CSUM;
  const unsigned length = be16_to_cpu(ip_hdr(&skb)->tot_len);
  if (length > skb.len) return SKB_DROP_REASON_PKT_TOO_SMALL;
  if (length < ip_hdrlen(&skb)) return SKB_DROP_REASON_IP_INHDR;
  return length < skb.len && pskb_trim(&skb, length) ? SKB_DROP_REASON_NOMEM : SKB_NOT_DROPPED_YET;
}

skb_drop_reason check_addresses(const sk_buff& skb) {
  const iphdr& ip = *ip_hdr(&skb);
  const AddressKind to = kind_of(ip.daddr);
  if (to == AddressKind::kRemote || to == AddressKind::kMulticast)
    return SKB_DROP_REASON_IP_INADDRERRORS;
  // A host that has no address yet may broadcast, to ask for one.
  const bool nameless = ipv4_is_zeronet(ip.saddr) && !ipv4_is_lbcast(ip.daddr);
  if (nameless || ipv4_is_loopback(ip.saddr) || kind_of(ip.saddr) != AddressKind::kRemote)
    return SKB_DROP_REASON_IP_RPFILTER;
  return SKB_NOT_DROPPED_YET;
}

int receive(sk_buff* skb, net_device* /*dev*/, packet_type* /*type*/, net_device* /*orig_dev*/) {
  if (skb_shared(skb) && !(skb = skb_share_check(skb, GFP_ATOMIC))) return NET_RX_DROP;
  skb_drop_reason reason = check_header(*skb);
  if (!reason) reason = check_addresses(*skb);
  if (!reason && ip_is_fragment(ip_hdr(skb))) reason = SKB_DROP_REASON_UNHANDLED_PROTO;
  if (reason) [[unlikely]] {
    kfree_skb_reason(skb, reason);
    return NET_RX_DROP;
  }
  skb_pull(skb, ip_hdrlen(skb));
  skb_reset_transport_header(skb);
  switch (ip_hdr(skb)->protocol) {
    case IPPROTO_ICMP: icmp_receive(skb); break;
    case IPPROTO_UDP: udp_receive(skb); break;
    default:
      icmp_send_unreachable(*skb, ICMP_PROT_UNREACH);
      kfree_skb_reason(skb, SKB_DROP_REASON_IP_NOPROTO);
  }
  return NET_RX_SUCCESS;
}

packet_type ip_packets{.type = cpu_to_be16(ETH_P_IP), .func = receive};

}  // namespace

void init_ipv4() {
  next_id = get_random_u16();
  init_addresses();
  init_arp();
  dev_add_pack(&ip_packets);
}

sk_buff* allocate_ip_packet(const Path& path, size_t size) {
  // As on Linux, the IP header lands on a 16-byte boundary.
  const size_t link_room = ALIGN(path.dev->hard_header_len + path.dev->needed_headroom + 1, 16);
  sk_buff* skb =
      alloc_skb(link_room + sizeof(iphdr) + size + path.dev->needed_tailroom, GFP_ATOMIC);
  if (skb) skb_reserve(skb, static_cast<int>(link_room + sizeof(iphdr)));
  return skb;
}

int ip_send(sk_buff* skb, const Path& path, u8 protocol, u8 tos) {
  if (sizeof(iphdr) + skb->len > path.dev->mtu && !skb_is_gso(skb)) {
    kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_BIG);
    return -EMSGSIZE;
  }
  skb_reset_transport_header(skb);
  const __be16 length = cpu_to_be16(sizeof(iphdr) + skb->len);
  const __be16 id = cpu_to_be16(next_id++);
  // Summed from the values, because reading back what was just stored in pieces stalls the host.
  const uint64_t sum = uint64_t{path.source} + path.destination + length + id +
                       cpu_to_be16(kVersionAndLength << 8 | tos) +
                       cpu_to_be16(kDefaultTtl << 8 | protocol);
  *static_cast<iphdr*>(skb_push(skb, sizeof(iphdr))) = {.ihl = sizeof(iphdr) / 4,
                                                        .version = 4,
                                                        .tos = tos,
                                                        .tot_len = length,
                                                        .id = id,
                                                        .ttl = kDefaultTtl,
                                                        .protocol = protocol,
                                                        .check = soc::checksum_finish(sum),
                                                        .saddr = path.source,
                                                        .daddr = path.destination};
  skb_reset_network_header(skb);
  skb->dev = path.dev;
  skb->protocol = cpu_to_be16(ETH_P_IP);
  const SoftirqsOff softirqs_off;
  arp_output(skb, path.next_hop);
  return 0;
}

}  // namespace drydock
