// IPv6 input and output (RFC 8200).
#include "net/ipv6/ipv6.h"

#include "linux/random.h"
#include "net/inet/fragments.h"
#include "net/inet/groups.h"

namespace drydock {
namespace {

constexpr unsigned kExtensionUnit = 8;
constexpr int kMostExtensions = 16;
constexpr u8 kPad1 = 0;

struct FragmentHeader {
  u8 next;
  u8 reserved;
  __be16 offset_and_more;
  __be32 id;
} __packed;

// Checks the header, and trims whatever the link added after the packet.
skb_drop_reason check_header(sk_buff& skb) {
  if (skb.pkt_type == PACKET_OTHERHOST) return SKB_DROP_REASON_OTHERHOST;
  if (!pskb_may_pull(&skb, sizeof(ipv6hdr)) || ipv6_hdr(&skb)->version != 6)
    return SKB_DROP_REASON_IP_INHDR;
  const IpAddress from = source_of(skb);
  const IpAddress to = destination_of(skb);
  if (from.is_multicast() || from.is_v4() || to.is_v4() ||
      ((from.is_loopback() || to.is_loopback()) && !(skb.dev->flags & IFF_LOOPBACK))) {
    return SKB_DROP_REASON_IP_INHDR;
  }
  const unsigned length = sizeof(ipv6hdr) + be16_to_cpu(ipv6_hdr(&skb)->payload_len);
  if (length > skb.len) return SKB_DROP_REASON_PKT_TOO_SMALL;
  if (to.is_multicast() && !is_member(*skb.dev, to)) return SKB_DROP_REASON_IP_INADDRERRORS;
  return pskb_trim(&skb, length) ? SKB_DROP_REASON_NOMEM : SKB_NOT_DROPPED_YET;
}

unsigned position(const sk_buff& skb) { return -skb_network_offset(&skb); }

// No option needs acting on, so each is treated as its top two bits ask (RFC 8200 section 4.2).
bool accept_options(const sk_buff& skb, unsigned size) {
  for (unsigned at = 2; at < size; at += skb.data[at] == kPad1 ? 1 : 2 + skb.data[at + 1]) {
    const u8 type = skb.data[at];
    if (type != kPad1 && (at + 2 > size || at + 2 + skb.data[at + 1] > size)) return false;
    if (type & 0x80) complain(skb, Complaint::kBadOption, position(skb) + at);
    if (type & 0xc0) return false;
  }
  return true;
}

// Gives the size of the extension header at skb->data, or 0 if the packet must be dropped.
unsigned check_extension(sk_buff& skb, u8 kind) {
  if (!pskb_may_pull(&skb, kExtensionUnit)) return 0;
  if (kind == IPPROTO_FRAGMENT) return kExtensionUnit;
  const unsigned size = (skb.data[1] + 1) * kExtensionUnit;
  if (!pskb_may_pull(&skb, size)) return 0;
  if (kind != IPPROTO_ROUTING) return accept_options(skb, size) ? size : 0;
  const bool has_segments_left = skb.data[3];
  if (has_segments_left) complain(skb, Complaint::kBadField, position(skb) + 2);
  return has_segments_left ? 0 : size;
}

void deliver(sk_buff* skb) {
  unsigned naming_field = offsetof(ipv6hdr, nexthdr);
  u8 kind = ipv6_hdr(skb)->nexthdr;
  skb_pull(skb, sizeof(ipv6hdr));
  for (int count = 0; kind == IPPROTO_DSTOPTS || kind == IPPROTO_ROUTING ||
                      kind == IPPROTO_FRAGMENT || (kind == IPPROTO_HOPOPTS && !count);
       ++count) {
    const unsigned size = count < kMostExtensions ? check_extension(*skb, kind) : 0;
    if (!size) return kfree_skb_reason(skb, SKB_DROP_REASON_IPV6_BAD_EXTHDR);
    const auto header = soc::load<FragmentHeader>(skb->data);
    naming_field = position(*skb);
    skb_pull(skb, size);
    const unsigned place = be16_to_cpu(header.offset_and_more);
    if (std::exchange(kind, header.next) != IPPROTO_FRAGMENT || !(place & ~6U)) continue;
    if (place & 1 && skb->len % kExtensionUnit) {
      return reject(skb, SKB_DROP_REASON_IP_INHDR, Complaint::kBadField,
                    offsetof(ipv6hdr, payload_len));
    }
    if (!(skb = reassemble(skb, {header.id, kind, place & ~7U, (place & 1) != 0}))) return;
    naming_field = offsetof(ipv6hdr, nexthdr);
  }
  if (kind == IPPROTO_NONE) return consume_skb(skb);
  if (!deliver_to_transport(skb, kind))
    reject(skb, SKB_DROP_REASON_IP_NOPROTO, Complaint::kNoProtocol, naming_field);
}

int receive(sk_buff* skb, net_device* /*dev*/, packet_type* /*type*/, net_device* /*orig_dev*/) {
  if (!(skb = skb_share_check(skb, GFP_ATOMIC))) return NET_RX_DROP;
  if (const skb_drop_reason reason = check_header(*skb)) {
    kfree_skb_reason(skb, reason);
    return NET_RX_DROP;
  }
  kind_of(destination_of(*skb)) == AddressKind::kRemote ? forward(skb) : deliver(skb);
  return NET_RX_SUCCESS;
}

packet_type ipv6_packets{.type = cpu_to_be16(ETH_P_IPV6), .func = receive};

void send_whole(sk_buff* skb, const IpPath& path, u8 protocol, u8 hop_limit) {
  const ipv6hdr header{.version = 6,
                       .payload_len = cpu_to_be16(skb->len),
                       .nexthdr = protocol,
                       .hop_limit = hop_limit,
                       .saddr = std::bit_cast<in6_addr>(path.source),
                       .daddr = std::bit_cast<in6_addr>(path.destination)};
  skb_reset_transport_header(skb);
  soc::store(skb_push(skb, sizeof header), header);
  skb_reset_network_header(skb);
  neighbour_output(skb, path.next_hop);
}

}  // namespace

void init_ipv6() {
  init_neighbour_discovery();
  dev_add_pack(&ipv6_packets);
}

void ipv6_send(sk_buff* skb, const IpPath& path, u8 protocol, u8 hop_limit) {
  note_step(*skb, PacketStep::kFromTransport, protocol);
  skb->dev = path.dev;
  skb->protocol = cpu_to_be16(ETH_P_IPV6);
  if (path.dev->mtu < IPV6_MIN_MTU) return kfree_skb_reason(skb, SKB_DROP_REASON_PKT_TOO_BIG);
  const unsigned room = path.dev->mtu - sizeof(ipv6hdr);
  if (skb->len <= room || skb_is_gso(skb)) return send_whole(skb, path, protocol, hop_limit);
  const u32 id = get_random_u32();
  fragment(skb, path, room - kExtensionUnit, kExtensionUnit,
           [&](sk_buff* piece, unsigned offset, bool more) {
             soc::store(skb_push(piece, kExtensionUnit),
                        FragmentHeader{protocol, 0, cpu_to_be16(offset | more), id});
             send_whole(piece, path, IPPROTO_FRAGMENT, hop_limit);
           });
}

}  // namespace drydock
