// An ARP message for IPv4 over Ethernet, as it is on the wire (RFC 826).
#pragma once

#include <algorithm>
#include <array>

#include "asm/byteorder.h"
#include "linux/if_ether.h"

namespace drydock {

struct __packed ArpMessage {
  static constexpr __be16 kEthernet = cpu_to_be16(1);
  static constexpr __be16 kIeee802 = cpu_to_be16(6);
  static constexpr __be16 kRequest = cpu_to_be16(1);
  static constexpr __be16 kReply = cpu_to_be16(2);

  static ArpMessage request(const u8* own_mac, __be32 own_ip, __be32 wanted_ip) {
    ArpMessage made{
        kEthernet, cpu_to_be16(ETH_P_IP), ETH_ALEN, sizeof(__be32), kRequest, {}, own_ip, {},
        wanted_ip};
    std::copy_n(own_mac, ETH_ALEN, made.sender_mac.begin());
    return made;
  }

  // The answer to this request, from the host at `own_mac`.
  ArpMessage reply(const u8* own_mac) const {
    ArpMessage made = request(own_mac, target_ip, sender_ip);
    made.operation = kReply;
    made.target_mac = sender_mac;
    return made;
  }

  bool is_valid() const {
    return (hardware == kEthernet || hardware == kIeee802) && protocol == cpu_to_be16(ETH_P_IP) &&
           hardware_size == ETH_ALEN && protocol_size == sizeof(__be32) &&
           (is_request() || operation == kReply);
  }
  bool is_request() const { return operation == kRequest; }

  __be16 hardware;
  __be16 protocol;
  u8 hardware_size;
  u8 protocol_size;
  __be16 operation;
  std::array<u8, ETH_ALEN> sender_mac;
  __be32 sender_ip;
  std::array<u8, ETH_ALEN> target_mac;
  __be32 target_ip;
};

}  // namespace drydock
