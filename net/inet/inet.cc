#include "net/inet/inet.h"

#include "kernel/mm/memory.h"
#include "net/inet/groups.h"
#include "net/inet/snmp.h"
#include "net/ipv4/ipv4.h"
#include "net/ipv6/ipv6.h"
#include "soc/inet_checksum.h"

namespace drydock {

void init_inet() {
  init_routes();
  init_groups();
  init_ipv6();
  init_ipv4();
  init_network_proc_files();
}

std::optional<IpPath> path_back(const sk_buff& skb) {
  std::optional<IpPath> path = find_path(source_of(skb), skb.dev);
  if (path && kind_of(destination_of(skb)) == AddressKind::kLocal)
    path->source = destination_of(skb);
  return path;
}

sk_buff* allocate_ip_packet(const IpPath& path, size_t size) {
  // As on Linux, the IP header lands on a 16-byte boundary.
  const size_t headroom = ALIGN(path.dev->hard_header_len + path.dev->needed_headroom + 1, 16) +
                          ip_header_size(path.destination);
  sk_buff* skb =
      alloc_skb(headroom + size + path.dev->needed_tailroom, GFP_ATOMIC | kGfpKernelsOwn);
  if (skb) skb_reserve(skb, static_cast<int>(headroom));
  return skb;
}

void ip_send(sk_buff* skb, const IpPath& path, u8 protocol) {
  path.destination.is_v4() ? ipv4_send(skb, path, protocol) : ipv6_send(skb, path, protocol);
}

void ip_send_on_link(sk_buff* skb, const IpPath& path, u8 protocol) {
  path.destination.is_v4() ? ipv4_send_specially(skb, path, protocol, 0, 1, {})
                           : ipv6_send(skb, path, protocol, 1);
}

void offload_checksum(sk_buff& skb, const IpPath& path, u8 protocol, u16 field_offset) {
  soc::store<u16>(skb.data + field_offset, ~soc::checksum_finish(pseudo_header_sum(
                                               path.source, path.destination, protocol, skb.len)));
  skb.ip_summed = CHECKSUM_PARTIAL;
  skb.csum_start = skb_headroom(&skb);
  skb.csum_offset = field_offset;
}

bool transport_checksum_ok(const sk_buff& skb, u8 protocol) {
  if (skb.ip_summed == CHECKSUM_UNNECESSARY || skb.ip_summed == CHECKSUM_PARTIAL) return true;
  const uint64_t pseudo_header =
      protocol == IPPROTO_ICMP
          ? 0
          : pseudo_header_sum(source_of(skb), destination_of(skb), protocol, skb.len);
  return !soc::checksum_finish(pseudo_header + skb_checksum(&skb, 0, static_cast<int>(skb.len), 0));
}

bool deliver_to_transport(sk_buff* skb, u8 protocol) {
  skb_reset_transport_header(skb);
  note_step(*skb, PacketStep::kTransport, protocol);
  const bool was_wanted = raw_receive(*skb, protocol);
  if (was_wanted) {
    note_step(*skb, PacketStep::kCopiedToSocket);
    note_fate(*skb, SKB_CONSUMED);
  }
  if (protocol == (is_ipv4(*skb) ? IPPROTO_ICMP : IPPROTO_ICMPV6)) {
    is_ipv4(*skb) ? icmp_receive(skb) : icmpv6_receive(skb);
  } else if (protocol == IPPROTO_TCP) {
    tcp_receive(skb);
  } else if (protocol == IPPROTO_UDP) {
    udp_receive(skb);
  } else if (was_wanted) {
    consume_skb(skb);
  } else {
    return false;
  }
  return true;
}

void report_path_error(const IpAddress& source, const IpAddress& destination, u8 protocol,
                       soc::Bytes quoted, int error, unsigned mtu) {
  if (quoted.size() < 8) return;
  const PathError report{
      {{source, soc::load_be16(quoted.data())}, {destination, soc::load_be16(&quoted[2])}},
      soc::load_be32(&quoted[4]),
      error,
      mtu};
  if (protocol == IPPROTO_TCP) tcp_error(report);
  if (protocol == IPPROTO_UDP) udp_error(report);
}

void forward(sk_buff* skb) {
  const bool v4 = is_ipv4(*skb);
  if (!forwarding || skb->pkt_type != PACKET_HOST || source_of(*skb).is_link_local() ||
      destination_of(*skb).is_link_local()) {
    snmp.ip.in_address_errors += v4;
    return kfree_skb_reason(skb, SKB_DROP_REASON_IP_INADDRERRORS);
  }
  const std::optional<IpPath> path = find_path(destination_of(*skb));
  if (!path) return reject(skb, SKB_DROP_REASON_IP_INNOROUTES, Complaint::kNoRoute);
  if ((v4 ? ip_hdr(skb)->ttl : ipv6_hdr(skb)->hop_limit) <= 1)
    return reject(skb, SKB_DROP_REASON_IP_INHDR, Complaint::kHopLimit);
  if (skb->len > path->dev->mtu && (!v4 || be16_to_cpu(ip_hdr(skb)->frag_off) & IP_DF))
    return reject(skb, SKB_DROP_REASON_PKT_TOO_BIG, Complaint::kTooBig, path->dev->mtu);
  if (skb_cow_head(skb, path->dev->hard_header_len + path->dev->needed_headroom))
    return kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
  note_fate(*skb, SKB_CONSUMED);
  skb->ip_summed = CHECKSUM_NONE;
  skb->dev = path->dev;
  if (!v4) {
    --ipv6_hdr(skb)->hop_limit;
    return neighbour_output(skb, path->next_hop);
  }
  ++snmp.ip.forwarded;
  --ip_hdr(skb)->ttl;
  fill_header_checksum(*ip_hdr(skb));
  ipv4_output(skb, *path);
}

}  // namespace drydock
