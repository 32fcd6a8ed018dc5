// Finds the headers in an Ethernet frame, as checksum-offload hardware does.
#pragma once

#include "soc/bytes.h"

namespace drydock::soc {

inline constexpr size_t kMacAddressSize = 6;
inline constexpr size_t kEthernetHeaderSize = 14;
inline constexpr size_t kVlanTagSize = 4;

enum class EtherType : uint16_t {
  kIpv4 = 0x0800,
  kArp = 0x0806,
  kVlan = 0x8100,
  kIpv6 = 0x86dd,
  kMacControl = 0x8808,
  kServiceVlan = 0x88a8,
};

enum class IpProtocol : uint8_t { kIcmp = 1, kTcp = 6, kUdp = 17, kIcmpv6 = 58 };

// What follows the addresses and any VLAN tags.
struct EthernetPayload {
  EtherType type{};
  size_t offset = 0;
};

// `frame` holds at least an Ethernet header.
inline EthernetPayload find_payload(Bytes frame) {
  for (size_t offset = kEthernetHeaderSize;; offset += kVlanTagSize) {
    const EtherType type{load_be16(&frame[offset - 2])};
    const bool tagged = type == EtherType::kVlan || type == EtherType::kServiceVlan;
    if (!tagged || offset + kVlanTagSize > frame.size()) return {type, offset};
  }
}

// Offsets count from the start of the frame.
struct FrameLayout {
  // `frame` holds at least an Ethernet header.
  explicit FrameLayout(Bytes frame);

  // False unless a whole IPv4 or IPv6 packet is there. The members below need it.
  bool is_ip() const { return transport != 0; }
  bool is_ipv4() const { return is_ip() && payload.type == EtherType::kIpv4; }
  Bytes ip_header(Bytes frame) const {
    return {&frame[payload.offset], transport - payload.offset};
  }
  // The source address, then the destination.
  Bytes addresses(Bytes frame) const {
    return is_ipv4() ? frame.subspan(payload.offset + 12, 8)
                     : frame.subspan(payload.offset + 8, 32);
  }
  // Sums the transport header, its data and any pseudo-header. Needs `checksum_field`.
  uint16_t transport_checksum(Bytes frame) const;

  // These work the checksum out afresh, and do nothing for a frame that has none.
  void fill_ip_checksum(MutableBytes frame) const;
  void fill_transport_checksum(MutableBytes frame) const;

  EthernetPayload payload;
  size_t transport = 0;
  size_t end = 0;             // Of the IP packet; padding may follow.
  size_t checksum_field = 0;  // 0 unless this is whole TCP, UDP or ICMP.
  IpProtocol protocol{};
  bool is_fragment = false;

 private:
  void parse_ipv4(Bytes packet);
  void parse_ipv6(Bytes packet);
};

}  // namespace drydock::soc
