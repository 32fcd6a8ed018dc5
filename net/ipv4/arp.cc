// ARP for IPv4 over Ethernet (RFC 826).
#include "linux/etherdevice.h"
#include "net/core/neighbour.h"
#include "net/ipv4/arp_message.h"
#include "net/ipv4/ipv4.h"

namespace drydock {
namespace {

void send(net_device& dev, const ArpMessage& message, const u8* to) {
  sk_buff* skb = netdev_alloc_skb(&dev, sizeof message + dev.needed_tailroom);
  if (!skb) return;
  skb_reset_network_header(skb);
  skb_put_data(skb, &message, sizeof message);
  skb->protocol = cpu_to_be16(ETH_P_ARP);
  send_to_link_address(skb, to);
}

void solicit(net_device& dev, const NeighbourTable::Address& target, const u8* link_address) {
  const auto wanted = static_cast<__be32>(target[0]);
  send(dev, ArpMessage::request(dev.dev_addr, source_address(dev, wanted).v4(), wanted),
       link_address ? link_address : dev.broadcast);
}

NeighbourTable neighbours(solicit);

void process(net_device& dev, const ArpMessage& message, bool addressed_to_us) {
  using Evidence = NeighbourTable::Evidence;
  Evidence evidence =
      !message.is_request() && addressed_to_us ? Evidence::kAnswer : Evidence::kHearsay;
  const bool asks_for_us = message.is_request() &&
                           kind_of(message.target_ip) == AddressKind::kLocal &&
                           !ipv4_is_loopback(message.target_ip);
  if (kind_of(message.sender_ip) != AddressKind::kRemote) return;
  if (asks_for_us) evidence = Evidence::kRequest;
  // A sender of 0.0.0.0 is only checking that the address is free (RFC 5227).
  if (message.sender_ip)
    neighbours.learn(dev, {message.sender_ip}, message.sender_mac.data(), evidence);
  if (asks_for_us) send(dev, message.reply(dev.dev_addr), message.sender_mac.data());
}

int receive(sk_buff* skb, net_device* dev, packet_type* /*type*/, net_device* /*orig_dev*/) {
  ArpMessage message{};
  skb_drop_reason fate = SKB_CONSUMED;
  if (skb->pkt_type == PACKET_OTHERHOST) {
    fate = SKB_DROP_REASON_OTHERHOST;
  } else if (skb_copy_bits(skb, 0, &message, sizeof message)) {
    fate = SKB_DROP_REASON_HDR_TRUNC;
  } else if (!message.is_valid() || dev->flags & IFF_NOARP) {
    fate = SKB_DROP_REASON_INVALID_PROTO;
  } else {
    process(*dev, message, skb->pkt_type == PACKET_HOST);
  }
  kfree_skb_reason(skb, fate);
  return fate == SKB_CONSUMED ? NET_RX_SUCCESS : NET_RX_DROP;
}

packet_type arp_packets{.type = cpu_to_be16(ETH_P_ARP), .func = receive};

}  // namespace

void init_arp() {
  dev_add_pack(&arp_packets);
  on_netdev_event([](net_device& dev, NetdevEvent /*event*/) {
    const SoftirqsOff softirqs_off;
    neighbours.forget(dev);
  });
}

void arp_output(sk_buff* skb, __be32 next_hop) {
  const net_device& dev = *skb->dev;
  if (dev.flags & (IFF_NOARP | IFF_LOOPBACK)) [[unlikely]]
    return send_to_link_address(skb, dev.dev_addr);
  const AddressKind kind = kind_of(next_hop);
  if (kind <= AddressKind::kLocal) [[likely]]
    return neighbours.output(skb, {next_hop});
  send_to_link_address(skb, kind == AddressKind::kBroadcast
                                ? dev.broadcast
                                : IpAddress(next_hop).group_mac().data());
}

}  // namespace drydock
