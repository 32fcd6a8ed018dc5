// IPv4, ARP and ICMP. Transports use net/inet/inet.h instead.
#pragma once

#include "net/inet/inet.h"

namespace drydock {

inline constexpr u8 kInternetworkControl = 0xc0;  // A type of service.

inline u32 milliseconds_since_midnight() { return now() % 24h / 1ms; }

void init_ipv4();
void init_arp();

// These take the packet. The first adds the IP header, and the second fragments what has one.
void ipv4_send(sk_buff* skb, const IpPath& path, u8 protocol, u8 tos = 0);
void ipv4_output(sk_buff* skb, const IpPath& path);
// `options` are whole words.
void ipv4_send_specially(sk_buff* skb, const IpPath& path, u8 protocol, u8 tos, u8 ttl,
                         soc::Bytes options);
void arp_output(sk_buff* skb, __be32 next_hop);

void icmp_receive(sk_buff* skb);

inline void fill_header_checksum(iphdr& ip) {
  ip.check = 0;
  ip.check = ip_fast_csum(&ip, ip.ihl);
}
// For the linear message at skb->data.
void fill_icmp_checksum(sk_buff& skb);

}  // namespace drydock
