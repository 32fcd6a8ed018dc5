// Address resolution for IPv6 (RFC 4861 section 7).
#include "net/core/neighbour.h"
#include "net/ipv6/ipv6.h"
#include "net/ipv6/neighbour_message.h"

namespace drydock {
namespace {

// Only a message from this link can still have it.
constexpr u8 kFullHopLimit = 255;

void send(const IpPath& path, const NeighbourMessage& message) {
  sk_buff* skb = allocate_ip_packet(path, sizeof message);
  if (!skb) return;
  skb_put_data(skb, &message, sizeof message);
  icmpv6_send(skb, path, kFullHopLimit);
}

void solicit(net_device& dev, const NeighbourTable::Address& address, const u8* link_address) {
  const auto target = IpAddress::load_v6(address.data());
  const IpAddress to = link_address ? target : solicited_node_group(target);
  send({&dev, source_address(dev, target), to, to},
       NeighbourMessage::solicitation(target, dev.dev_addr));
}

NeighbourTable neighbours(solicit);

// Nothing if the options are malformed, and null if this one is not among them.
std::optional<const u8*> find_link_address(soc::Bytes options, u8 wanted) {
  const u8* found = nullptr;
  while (!options.empty()) {
    const size_t size = options.size() < 2 ? 0 : options[1] * size_t{8};
    if (!size || size > options.size() || (options[0] == wanted && size != 8)) return std::nullopt;
    if (options[0] == wanted && !found) found = &options[2];
    options = options.subspan(size);
  }
  return found;
}

skb_drop_reason answer(const sk_buff& skb, const IpAddress& target, const u8* link_address) {
  net_device& dev = *skb.dev;
  const IpAddress asker = source_of(skb);
  // One with no address yet is checking that the target is free (RFC 4862 section 5.4).
  const bool is_probe = asker.is_any();
  if (is_probe && (link_address || destination_of(skb) != solicited_node_group(target)))
    return SKB_DROP_REASON_INVALID_PROTO;
  if (kind_of(target) != AddressKind::kLocal || target.is_loopback() || target.is_v4())
    return SKB_DROP_REASON_IPV6_NDISC_NS_OTHERHOST;
  if (link_address)
    neighbours.learn(dev, asker.words(), link_address, NeighbourTable::Evidence::kRequest);
  const IpAddress to = is_probe ? kAllNodes : asker;
  send({&dev, target, to, to}, NeighbourMessage::advertisement(target, dev.dev_addr, !is_probe));
  return SKB_CONSUMED;
}

}  // namespace

void init_neighbour_discovery() {
  on_netdev_event([](net_device& dev, NetdevEvent /*event*/) {
    const SoftirqsOff softirqs_off;
    neighbours.forget(dev);
  });
}

void neighbour_output(sk_buff* skb, const IpAddress& next_hop) {
  const net_device& dev = *skb->dev;
  if (dev.flags & (IFF_NOARP | IFF_LOOPBACK)) return send_to_link_address(skb, dev.dev_addr);
  if (next_hop.is_multicast()) return send_to_link_address(skb, next_hop.group_mac().data());
  neighbours.output(skb, next_hop.words());
}

skb_drop_reason discover_neighbour(const sk_buff& skb) {
  const soc::Bytes message(skb.data, skb.len);
  if (ipv6_hdr(&skb)->hop_limit != kFullHopLimit) return SKB_DROP_REASON_IPV6_NDISC_HOP_LIMIT;
  if (message[1]) return SKB_DROP_REASON_IPV6_NDISC_BAD_CODE;
  if (message.size() < NeighbourMessage::kFixedSize) return SKB_DROP_REASON_PKT_TOO_SMALL;
  const bool asks = message[0] == NeighbourMessage::kSolicitation;
  const auto target = IpAddress::load_v6(&message[offsetof(NeighbourMessage, target)]);
  const std::optional<const u8*> link_address =
      find_link_address(message.subspan(NeighbourMessage::kFixedSize),
                        asks ? NeighbourMessage::kSourceAddress : NeighbourMessage::kTargetAddress);
  if (!link_address) return SKB_DROP_REASON_IPV6_NDISC_BAD_OPTIONS;
  if (asks) return answer(skb, target, *link_address);

  using Evidence = NeighbourTable::Evidence;
  const bool was_solicited =
      message[offsetof(NeighbourMessage, flags)] & NeighbourMessage::kSolicited;
  neighbours.learn(*skb.dev, target.words(), *link_address,
                   was_solicited ? Evidence::kAnswer : Evidence::kHearsay);
  return SKB_CONSUMED;
}

}  // namespace drydock
