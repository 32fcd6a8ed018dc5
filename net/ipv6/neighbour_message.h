// A neighbour solicitation or advertisement with its link-address option (RFC 4861 section 4).
#pragma once

#include "net/inet/address.h"

namespace drydock {

struct NeighbourMessage {
  enum Type : uint8_t { kSolicitation = 135, kAdvertisement = 136 };
  enum Flags : uint8_t { kOverride = 0x20, kSolicited = 0x40 };
  enum Option : uint8_t { kSourceAddress = 1, kTargetAddress = 2 };
  using Mac = std::array<uint8_t, 6>;
  static constexpr size_t kFixedSize = 24;

  static NeighbourMessage solicitation(const IpAddress& wanted, const uint8_t* own_mac) {
    return {.type = kSolicitation,
            .target = wanted,
            .option = kSourceAddress,
            .mac = soc::load<Mac>(own_mac)};
  }
  static NeighbourMessage advertisement(const IpAddress& own, const uint8_t* own_mac, bool asked) {
    return {.type = kAdvertisement,
            .flags = static_cast<uint8_t>(kOverride | (asked ? kSolicited : 0)),
            .target = own,
            .option = kTargetAddress,
            .mac = soc::load<Mac>(own_mac)};
  }
  soc::Bytes bytes() const { return {&type, sizeof *this}; }

  uint8_t type;
  uint8_t code = 0;
  uint16_t checksum = 0;
  uint8_t flags = 0;
  std::array<uint8_t, 3> reserved{};
  IpAddress target;
  uint8_t option;
  uint8_t option_size = 1;  // In eights of bytes.
  Mac mac;
};
static_assert(sizeof(NeighbourMessage) == 32);

}  // namespace drydock
