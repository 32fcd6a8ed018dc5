// IPv4 and what sits directly on it. Addresses are in network byte order.
#pragma once

#include <optional>

#include "linux/ip.h"
#include "net/core/core.h"

namespace drydock {

void init_ipv4();
void init_addresses();
void init_arp();

// Gives the device an address, and a route to its subnet. Both need the RTNL lock.
void add_address(net_device& dev, __be32 address, unsigned prefix);
// With no `gateway`, the destinations are taken to be on the link.
void add_route(net_device& dev, __be32 network, unsigned prefix, __be32 gateway = 0);

enum class AddressKind : uint8_t { kRemote, kLocal, kBroadcast, kMulticast };
AddressKind kind_of(__be32 address);

// How a packet gets to one destination.
struct Path {
  net_device* dev;
  __be32 source;
  __be32 destination;
  __be32 next_hop;
};
std::optional<Path> find_path(__be32 destination);
// The device's own address that suits `peer` best, or 0.
__be32 source_address(const net_device& dev, __be32 peer);

// An empty packet with room for `size` bytes and for every header below them, or null.
sk_buff* allocate_ip_packet(const Path& path, size_t size);
// Adds the IP header and sends. Takes the packet, and returns 0 or -EMSGSIZE.
int ip_send(sk_buff* skb, const Path& path, u8 protocol, u8 tos = 0);
void arp_output(sk_buff* skb, __be32 next_hop);

// These take a packet whose data starts at their own header.
void icmp_receive(sk_buff* skb);
void udp_receive(sk_buff* skb);

// Tells the sender of `offender` that it could not be delivered, where RFC 1122 allows that.
void icmp_send_unreachable(const sk_buff& offender, u8 code);

// Whether the checksum over the rest of the packet, with `pseudo_header` added, is right.
inline bool transport_checksum_ok(const sk_buff& skb, __wsum pseudo_header) {
  return skb.ip_summed == CHECKSUM_UNNECESSARY || skb.ip_summed == CHECKSUM_PARTIAL ||
         !csum_fold(skb_checksum(&skb, 0, static_cast<int>(skb.len), pseudo_header));
}

}  // namespace drydock
