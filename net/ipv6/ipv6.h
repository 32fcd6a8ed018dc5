// IPv6, ICMPv6 and neighbour discovery. Transports use net/inet/inet.h instead.
#pragma once

#include "net/inet/inet.h"

namespace drydock {

inline constexpr u8 kIcmpv6EchoRequest = 128;  // Every type below it is an error.
inline constexpr u8 kIcmpv6EchoReply = 129;

void init_ipv6();
void init_neighbour_discovery();

// All of these take the packet.
void ipv6_send(sk_buff* skb, const IpPath& path, u8 protocol, u8 hop_limit = kDefaultHopLimit);
// Fills in the checksum of a linear message first.
void icmpv6_send(sk_buff* skb, const IpPath& path, u8 hop_limit = kDefaultHopLimit);
void neighbour_output(sk_buff* skb, const IpAddress& next_hop);
void icmpv6_receive(sk_buff* skb);

// For the linear message at skb.data.
void fill_icmpv6_checksum(sk_buff& skb, const IpPath& path);

// Looks at a linear neighbour solicitation or advertisement, and gives its fate.
skb_drop_reason discover_neighbour(const sk_buff& skb);

}  // namespace drydock
