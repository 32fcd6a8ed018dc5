// The host's addresses and routes, for IPv4 and IPv6 alike.
// Changes need the RTNL lock, and give 0 or a negative errno.
#pragma once

#include <vector>

#include "net/core/core.h"
#include "net/inet/address.h"

namespace drydock {

void init_routes();

struct InterfaceAddress {
  net_device* dev;
  Subnet subnet;
  IpAddress mask;
  IpAddress broadcast;  // The address itself if the subnet has none.
};

struct Route {
  net_device* dev;
  Subnet to;
  IpAddress mask;
  std::optional<IpAddress> gateway;
};

// Gives the device an address, and a route to its subnet.
int add_address(net_device& dev, const IpAddress& address, unsigned prefix);
int remove_address(net_device& dev, const IpAddress& address);
// With no `gateway`, the destinations are taken to be on the link.
int add_route(net_device& dev, const IpAddress& network, unsigned prefix,
              std::optional<IpAddress> gateway = {});
int remove_route(const Subnet& to);

const std::vector<InterfaceAddress>& addresses(bool v4);
const std::vector<Route>& routes(bool v4);  // The longest prefix first.

// Null if there is none.
net_device* device_with_index(int index);

enum class AddressKind : uint8_t { kRemote, kLocal, kBroadcast, kMulticast };
AddressKind look_up_kind(IpAddress address);

// Each packet asks about its addresses several times. Any change of address forgets the answers.
struct KnownKind {
  IpAddress address;
  AddressKind kind = AddressKind::kRemote;
};
inline std::array<KnownKind, 64> known_kinds;

inline KnownKind& known_kind_for(IpAddress address) {
  return known_kinds[(address.v4() >> 24) % known_kinds.size()];
}

inline AddressKind kind_of(IpAddress address) {
  const KnownKind& known = known_kind_for(address);
  if (known.address != address) [[unlikely]]
    return look_up_kind(address);
  return known.kind;
}

// How a packet gets to one destination.
struct IpPath {
  net_device* dev;
  IpAddress source;
  IpAddress destination;
  IpAddress next_hop;
};
// `link` settles destinations that every link has: link-local, broadcast and multicast ones.
std::optional<IpPath> find_path(const IpAddress& destination, net_device* link = nullptr);
// The device's own address that suits `peer` best, or the unspecified one.
IpAddress source_address(const net_device& dev, const IpAddress& peer);

// Where neighbour solicitations for an IPv6 address go (RFC 4291 section 2.7.1).
inline IpAddress solicited_node_group(const IpAddress& address) {
  return IpAddress::v6(0xff02ULL << 48, 0x1'ff00'0000 | (be32_to_cpu(address.v4()) & 0xff'ffff));
}
inline constexpr IpAddress kAllHosts(cpu_to_be32(0xe000'0001));
inline constexpr IpAddress kAllNodes = IpAddress::v6(0xff02ULL << 48, 1);

// Whether packets for other hosts are passed on, as by Linux's ip_forward.
inline bool forwarding = false;

}  // namespace drydock
