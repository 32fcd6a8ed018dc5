// The host's addresses and routes.
#include <algorithm>
#include <vector>

#include "net/ipv4/ipv4.h"

namespace drydock {
namespace {

struct Address {
  net_device* dev;
  __be32 address;
  __be32 mask;

  // The two smallest subnets have no room for a broadcast address (RFC 3021).
  bool has_broadcast(__be32 other) const {
    return ~be32_to_cpu(mask) > 1 && other == (address | ~mask);
  }
};

struct Route {
  net_device* dev;
  __be32 network;
  __be32 mask;
  __be32 gateway;
};

std::vector<Address> addresses;
std::vector<Route> routes;  // The longest prefix first.

__be32 mask_of(unsigned prefix) { return cpu_to_be32(static_cast<u32>(~u64{0} << (32 - prefix))); }

void forget_unregistered(net_device& dev, NetdevEvent event) {
  if (event != NetdevEvent::kUnregister) return;
  std::erase_if(addresses, [&](const Address& each) { return each.dev == &dev; });
  std::erase_if(routes, [&](const Route& each) { return each.dev == &dev; });
}

}  // namespace

void init_addresses() { on_netdev_event(forget_unregistered); }

void add_address(net_device& dev, __be32 address, unsigned prefix) {
  addresses.push_back({&dev, address, mask_of(prefix)});
  add_route(dev, address, prefix);
}

void add_route(net_device& dev, __be32 network, unsigned prefix, __be32 gateway) {
  ASSERT_RTNL();
  const __be32 mask = mask_of(prefix);
  const auto shorter = std::ranges::find_if(
      routes, [=](const Route& each) { return be32_to_cpu(each.mask) < be32_to_cpu(mask); });
  routes.insert(shorter, {&dev, network & mask, mask, gateway});
}

AddressKind kind_of(__be32 address) {
  for (const Address& each : addresses) {
    if (each.address == address) return AddressKind::kLocal;
    if (each.has_broadcast(address)) return AddressKind::kBroadcast;
  }
  if (ipv4_is_lbcast(address)) return AddressKind::kBroadcast;
  return ipv4_is_multicast(address) ? AddressKind::kMulticast : AddressKind::kRemote;
}

__be32 source_address(const net_device& dev, __be32 peer) {
  __be32 first = 0;
  for (const Address& each : addresses) {
    if (each.dev != &dev) continue;
    if (!((each.address ^ peer) & each.mask)) return each.address;
    if (!first) first = each.address;
  }
  return first;
}

std::optional<Path> find_path(__be32 destination) {
  for (const Route& route : routes) {
    if ((destination & route.mask) != route.network || !(route.dev->flags & IFF_UP)) continue;
    const __be32 next_hop = route.gateway ? route.gateway : destination;
    return Path{route.dev, source_address(*route.dev, next_hop), destination, next_hop};
  }
  return std::nullopt;
}

}  // namespace drydock
