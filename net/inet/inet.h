// What IPv4 and IPv6 offer to the transports, so that those need not tell them apart.
// All of it runs with soft interrupts off.
#pragma once

#include "linux/ip.h"
#include "linux/ipv6.h"
#include "net/inet/route.h"

namespace drydock {

void init_inet();
void init_network_proc_files();

inline constexpr u8 kDefaultHopLimit = 64;

inline bool is_ipv4(const sk_buff& skb) { return skb.protocol == cpu_to_be16(ETH_P_IP); }
inline IpAddress source_of(const sk_buff& skb) {
  return is_ipv4(skb) ? IpAddress(ip_hdr(&skb)->saddr) : IpAddress::load_v6(&ipv6_hdr(&skb)->saddr);
}
inline IpAddress destination_of(const sk_buff& skb) {
  return is_ipv4(skb) ? IpAddress(ip_hdr(&skb)->daddr) : IpAddress::load_v6(&ipv6_hdr(&skb)->daddr);
}
inline size_t ip_header_size(const IpAddress& address) {
  return address.is_v4() ? sizeof(iphdr) : sizeof(ipv6hdr);
}

// The way back to the packet's sender, from the address that it used if that is one host's.
std::optional<IpPath> path_back(const sk_buff& skb);

// An empty packet with room for `size` bytes and for every header below them, or null.
sk_buff* allocate_ip_packet(const IpPath& path, size_t size);
// Adds the IP header and sends, in fragments if need be. Takes the packet.
void ip_send(sk_buff* skb, const IpPath& path, u8 protocol);
// The same with a hop limit of 1, so that no router passes it on.
void ip_send_on_link(sk_buff* skb, const IpPath& path, u8 protocol);

// Asks the device, or failing that dev_queue_xmit(), for the checksum of the message at skb->data.
void offload_checksum(sk_buff& skb, const IpPath& path, u8 protocol, u16 field_offset);
// Whether the checksum over the rest of the packet and its pseudo-header is right.
bool transport_checksum_ok(const sk_buff& skb, u8 protocol);

// These take a packet whose data starts at their own header. False if nothing knows the protocol.
bool deliver_to_transport(sk_buff* skb, u8 protocol);
void udp_receive(sk_buff* skb);
void tcp_receive(sk_buff* skb);
// Gives raw sockets a copy, and says whether there were any.
bool raw_receive(const sk_buff& skb, u8 protocol);

// What ICMP has said about a packet that this host sent.
struct PathError {
  Flow flow;
  u32 sequence;  // If it was TCP.
  int error;     // EMSGSIZE comes with `mtu`.
  unsigned mtu;
};
// `quoted` starts at the transport header of that packet.
void report_path_error(const IpAddress& source, const IpAddress& destination, u8 protocol,
                       soc::Bytes quoted, int error, unsigned mtu);
void udp_error(const PathError& error);
void tcp_error(const PathError& error);

// Tells the sender of `offender` what became of it, where RFC 1122 and RFC 4443 allow that.
enum class Complaint : uint8_t {
  kNoRoute,
  kNoProtocol,  // `detail` is the offset of the field that named it.
  kNoPort,
  kTooBig,  // `detail` is the MTU.
  kHopLimit,
  kReassemblyTime,
  kBadField,  // `detail` is its offset, as for the next. IPv4 has that in the top byte.
  kBadOption,
};
void complain(const sk_buff& offender, Complaint complaint, u32 detail = 0);
// Drops the packet as well.
inline void reject(sk_buff* skb, skb_drop_reason reason, Complaint complaint, u32 detail = 0) {
  complain(*skb, complaint, detail);
  kfree_skb_reason(skb, reason);
}

// Passes on a packet, whose data starts at its IP header, that is for another host.
void forward(sk_buff* skb);

}  // namespace drydock
