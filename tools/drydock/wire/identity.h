// Which host the board is.
#pragma once

#include "tools/drydock/wire/packet.h"

namespace drydock {

struct net_device;

inline constexpr MacAddress kBroadcastMac{0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
inline constexpr MacAddress kStationMac{2, 0, 0, 0, 0, 1};
inline constexpr MacAddress kDefaultMac{2, 0, 0, 0, 0, 2};
inline constexpr IpAddress kStationIp(__builtin_bswap32(0xc000'0201));
inline constexpr IpAddress kDefaultIp(__builtin_bswap32(0xc000'0202));
inline constexpr IpAddress kStationIp6 = IpAddress::v6(0x2001'0db8ULL << 32, 1);
inline constexpr IpAddress kDefaultIp6 = IpAddress::v6(0x2001'0db8ULL << 32, 2);

struct VlanTag {
  uint16_t type;
  uint16_t id;
  bool operator==(const VlanTag&) const = default;
};

struct Identity {
  std::vector<Subnet> addresses;  // The main one first.
  MacAddress mac{};
  std::vector<VlanTag> vlans;  // The outermost first.
  bool from_capture = false;

  bool has(const IpAddress& address) const;
  std::string mac_text() const;
  // Such as "192.0.2.2/24 at 02:00:00:00:00:02".
  std::string text() const;
};

bool can_be_host(const IpAddress& address);
inline bool can_be_station(const MacAddress& mac) { return !(mac[0] & 1) && mac != MacAddress{}; }
Subnet usual_subnet(const IpAddress& address);

// Takes what the user gave, where "" gives nothing. Throws an InputError for a bad address.
Identity parse_identity(const std::string& ip, const std::string& mac);

// Gives the device, which may be null, this identity, opens it and waits for its link. With
// `all_on_link`, every other host is taken to be a neighbour. Returns what went wrong, or "".
std::string bring_up(net_device* dev, const Identity& identity, bool all_on_link);

}  // namespace drydock
