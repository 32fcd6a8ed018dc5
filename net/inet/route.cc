#include "net/inet/route.h"

#include <algorithm>

#include "kernel/core/entries.h"
#include "linux/etherdevice.h"
#include "net/core/virtual_devices.h"
#include "net/inet/groups.h"

namespace drydock {
namespace {

constexpr IpAddress kEveryone(U32_MAX);
constexpr unsigned kLinkLocalPrefix = 64;

struct Family {
  std::vector<InterfaceAddress> addresses;
  std::vector<Route> routes;
};
std::array<Family, 2> families;

Family& family_of(const IpAddress& address) { return families[address.is_v4()]; }

// The path that was last found, since packets come in runs. Any change forgets it.
struct {
  const net_device* link;
  std::optional<IpPath> path;
} recent;

AddressKind classify(const IpAddress& address) {
  for (const InterfaceAddress& each : family_of(address).addresses) {
    if (each.subnet.address == address) return AddressKind::kLocal;
    if (each.broadcast == address) return AddressKind::kBroadcast;
  }
  if (address == kEveryone) return AddressKind::kBroadcast;
  if (address.is_loopback()) return AddressKind::kLocal;
  return address.is_multicast() ? AddressKind::kMulticast : AddressKind::kRemote;
}

// The two smallest subnets have no room for a broadcast address (RFC 3021).
IpAddress broadcast_of(const IpAddress& address, unsigned prefix) {
  return address.is_v4() && prefix < 31 ? IpAddress(address.v4() | ~address.mask(prefix).v4())
                                        : address;
}

// RFC 4291 appendix A
IpAddress link_local_address(const net_device& dev) {
  const u64 mac = ether_addr_to_u64(dev.dev_addr) ^ BIT_ULL(41);
  return IpAddress::v6(0xfe80ULL << 48, mac >> 24 << 40 | 0xff'fe00'0000 | (mac & 0xff'ffff));
}

void remove_addresses(net_device& dev, bool (*which)(const IpAddress&)) {
  for (const Family& family : families) {
    for (const InterfaceAddress& each : std::vector(family.addresses)) {
      if (each.dev == &dev && which(each.subnet.address)) remove_address(dev, each.subnet.address);
    }
  }
}

void follow_device(net_device& dev, NetdevEvent event) {
  recent = {};
  const bool has_groups = dev.type == ARPHRD_ETHER && dev.flags & IFF_MULTICAST;
  if (event == NetdevEvent::kUp && has_groups) {
    join_group(dev, kAllHosts);
    join_group(dev, kAllNodes);
    add_address(dev, link_local_address(dev), kLinkLocalPrefix);
  } else if (event == NetdevEvent::kDown) {
    leave_group(dev, kAllHosts);
    leave_group(dev, kAllNodes);
    remove_addresses(dev, [](const IpAddress& address) { return address.is_link_local(); });
  } else if (event == NetdevEvent::kUnregister) {
    remove_addresses(dev, [](const IpAddress&) { return true; });
    for (Family& family : families)
      std::erase_if(family.routes, [&](const Route& each) { return each.dev == &dev; });
  }
}

// The one that a route names, or failing that the first.
net_device* link_for(const IpAddress& destination) {
  for (const Route& route : family_of(destination).routes) {
    if (destination.matches(route.to.address, route.mask) && route.dev->flags & IFF_UP)
      return route.dev;
  }
  for (net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    if ((dev.flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP) return &dev;
  }
  return nullptr;
}

}  // namespace

void init_routes() {
  on_netdev_event(follow_device);
  const RtnlLock lock;
  add_address(loopback_device(), cpu_to_be32(0x7f00'0001), 8);
  add_address(loopback_device(), IpAddress::v6(0, 1), 128);
}

const std::vector<InterfaceAddress>& addresses(bool v4) { return families[v4].addresses; }
const std::vector<Route>& routes(bool v4) { return families[v4].routes; }

int add_address(net_device& dev, const IpAddress& address, unsigned prefix) {
  auto& all = family_of(address).addresses;
  if (std::ranges::any_of(all, [&](const auto& each) {
        return each.dev == &dev && each.subnet.address == address;
      }))
    return -EEXIST;
  // The loopback device's come last, since they are looked for least.
  all.insert(all.end() - !all.empty(),
             {&dev, {address, prefix}, address.mask(prefix), broadcast_of(address, prefix)});
  known_kinds = {};
  if (!address.is_v4() && dev.type == ARPHRD_ETHER) join_group(dev, solicited_node_group(address));
  add_route(loopback_device(), address, address.bits());
  add_route(dev, address, prefix);
  return 0;
}

int remove_address(net_device& dev, const IpAddress& address) {
  Family& family = family_of(address);
  const auto found = std::ranges::find_if(family.addresses, [&](const InterfaceAddress& each) {
    return each.dev == &dev && each.subnet.address == address;
  });
  if (found == family.addresses.end()) return -EADDRNOTAVAIL;
  const Subnet own{address, address.bits()};
  const Subnet subnet{address.network(found->subnet.prefix), found->subnet.prefix};
  family.addresses.erase(found);
  known_kinds = {};
  recent = {};
  if (!address.is_v4()) leave_group(dev, solicited_node_group(address));
  const bool subnet_stays =
      std::ranges::any_of(family.addresses, [&](const InterfaceAddress& each) {
        return each.dev == &dev && each.subnet.prefix == subnet.prefix &&
               each.subnet.address.matches(address, each.mask);
      });
  std::erase_if(family.routes, [&](const Route& each) {
    return (each.dev == &dev && each.to == subnet && !subnet_stays) ||
           (each.to == own && kind_of(address) != AddressKind::kLocal);
  });
  return 0;
}

int add_route(net_device& dev, const IpAddress& network, unsigned prefix,
              std::optional<IpAddress> gateway) {
  ASSERT_RTNL();
  recent = {};
  auto& all = family_of(network).routes;
  const Subnet to{network.network(prefix), prefix};
  if (std::ranges::any_of(all,
                          [&](const Route& each) { return each.dev == &dev && each.to == to; }))
    return -EEXIST;
  all.insert(std::ranges::find_if(all, [=](const Route& each) { return each.to.prefix < prefix; }),
             {&dev, to, network.mask(prefix), gateway});
  return 0;
}

int remove_route(const Subnet& to) {
  auto& all = family_of(to.address).routes;
  const auto found = std::ranges::find(all, to, &Route::to);
  if (found == all.end()) return -ESRCH;
  all.erase(found);
  recent = {};
  return 0;
}

net_device* device_with_index(int index) {
  for (net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    if (dev.ifindex == index) return &dev;
  }
  return nullptr;
}

AddressKind look_up_kind(IpAddress address) {
  return (known_kind_for(address) = {address, classify(address)}).kind;
}

IpAddress source_address(const net_device& dev, const IpAddress& peer) {
  IpAddress best = peer.is_v4() ? IpAddress(0) : IpAddress();
  for (const InterfaceAddress& each : family_of(peer).addresses) {
    if (each.dev != &dev) continue;
    if (each.subnet.address.matches(peer, each.mask)) return each.subnet.address;
    if (best.is_any() || best.is_link_local()) best = each.subnet.address;
  }
  return best;
}

[[gnu::noinline]] static std::optional<IpPath> look_up(const IpAddress& destination,
                                                       net_device* link) {
  const bool is_for_many = destination.is_multicast() || destination == kEveryone;
  if (is_for_many && !link) link = link_for(destination);
  if (link && (is_for_many || destination.is_link_local()) &&
      kind_of(destination) != AddressKind::kLocal) {
    return IpPath{link, source_address(*link, destination), destination, destination};
  }
  for (const Route& route : family_of(destination).routes) {
    if (!destination.matches(route.to.address, route.mask) || !(route.dev->flags & IFF_UP))
      continue;
    const IpAddress next_hop = route.gateway.value_or(destination);
    if (route.dev->flags & IFF_LOOPBACK)
      return IpPath{route.dev, destination, destination, next_hop};
    const IpAddress& peer = next_hop.is_link_local() ? destination : next_hop;
    return IpPath{route.dev, source_address(*route.dev, peer), destination, next_hop};
  }
  return std::nullopt;
}

std::optional<IpPath> find_path(const IpAddress& destination, net_device* link) {
  if (!recent.path || recent.path->destination != destination || recent.link != link) [[unlikely]]
    recent = {link, look_up(destination, link)};
  return recent.path;
}

}  // namespace drydock
