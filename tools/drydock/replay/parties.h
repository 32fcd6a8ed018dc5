#pragma once

#include <optional>

#include "net/ipv4/arp_message.h"
#include "soc/frame_layout.h"
#include "tools/drydock/replay/identity.h"

namespace drydock {

// Who an IPv4 or ARP frame is from and to. Addresses are in network byte order.
struct Parties {
  MacAddress source_mac;
  MacAddress destination_mac;
  uint32_t source;
  uint32_t destination;
  bool is_arp;
};

// Inlined, the copies of what a caller does not look at fall away.
[[gnu::always_inline]] inline std::optional<Parties> parties_of(soc::Bytes frame) {
  if (frame.size() < soc::kEthernetHeaderSize) return std::nullopt;
  const auto [type, offset] = soc::find_payload(frame);
  const soc::Bytes packet = frame.subspan(offset);
  const auto from = soc::load<MacAddress>(&frame[soc::kMacAddressSize]);
  const auto to = soc::load<MacAddress>(frame.data());
  if (type == soc::EtherType::kIpv4 && packet.size() >= 20) {
    return Parties{from, to, soc::load<uint32_t>(&packet[12]), soc::load<uint32_t>(&packet[16]),
                   false};
  }
  if (type != soc::EtherType::kArp || packet.size() < sizeof(ArpMessage)) return std::nullopt;
  const auto arp = soc::load<ArpMessage>(packet.data());
  return arp.is_valid()
             ? std::optional(Parties{arp.sender_mac, to, arp.sender_ip, arp.target_ip, true})
             : std::nullopt;
}

}  // namespace drydock
