// Links, addresses and routes, as `ip` and getifaddrs() ask about them and change them.
#include "net/rtnetlink.h"

#include "kernel/core/entries.h"
#include "net/core/link_kinds.h"
#include "net/core/virtual_devices.h"
#include "net/user/netlink.h"

namespace drydock {
namespace {

enum : u16 {
  kNewLink = 16,
  kRemoveLink,
  kGetLink,
  kSetLink,
  kNewAddress,
  kRemoveAddress,
  kGetAddress,
  kNewRoute = 24,
  kRemoveRoute,
  kGetRoute
};
enum : u16 {
  kLowerLink = 5,
  kQueueLength = 13,
  kOperationalState = 16,
  kLinkInfo = 18,
  kStatistics64 = 23
};
enum : u16 { kAddress = 1, kLocal, kLabel, kBroadcast };
enum : u16 { kDestination = 1, kOutputDevice = 4, kGateway, kPreferredSource = 7 };
enum : u8 { kGlobalScope = 0, kLinkScope = 253, kHostScope };

struct LinkHeader {
  u16 family, type;
  int index;
  u32 flags, changed;
};

struct AddressHeader {
  u8 family, prefix, flags, scope;
  int index;
};

struct RouteHeader {
  u8 family, prefix, source_prefix, service, table, protocol, scope, type;
  u32 flags;
};

template <class Header>
struct Request {
  explicit Request(std::string_view body)
      : header(value_in<Header>(body)),
        given(parse_attributes(body.substr(std::min(sizeof header, body.size())))) {}

  std::optional<IpAddress> address(u16 type) {
    if (!given.contains(type)) return std::nullopt;
    return header.family == AF_INET ? IpAddress(value_in<u32>(given[type]))
                                    : value_in<IpAddress>(given[type]);
  }

  Header header;
  Attributes given;
};

std::string text_in(std::string_view value) {
  return std::string(value.substr(0, value.find('\0')));
}
std::string_view view_of(soc::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
std::string name_attribute(u16 type, const net_device& dev) {
  return attribute(type, std::string(dev.name) + '\0');
}
u8 family_of(const IpAddress& address) { return address.is_v4() ? AF_INET : AF_INET6; }

NetlinkMessage describe(net_device& dev) {
  enum : u8 { kUnknown = 0, kDown = 2, kUp = 6 };
  const unsigned flags = interface_flags(dev);
  rtnl_link_stats64 statistics{};
  dev_get_stats(&dev, &statistics);
  return {kNewLink, bytes_of(LinkHeader{0, dev.type, dev.ifindex, flags}) +
                        name_attribute(IFLA_IFNAME, dev) +
                        attribute(kQueueLength, bytes_of(dev.tx_queue_len)) +
                        attribute(kOperationalState, bytes_of(!(flags & IFF_RUNNING) ? kDown
                                                              : flags & IFF_LOOPBACK ? kUnknown
                                                                                     : kUp)) +
                        attribute(IFLA_MTU, bytes_of(dev.mtu)) +
                        attribute(IFLA_ADDRESS, view_of({dev.dev_addr, dev.addr_len})) +
                        attribute(IFLA_BROADCAST, view_of({dev.broadcast, dev.addr_len})) +
                        attribute(kStatistics64, bytes_of(statistics))};
}

NetlinkMessage describe(const InterfaceAddress& own) {
  constexpr u8 kPermanent = 0x80;
  const IpAddress& address = own.subnet.address;
  const u8 scope = address.is_loopback()     ? kHostScope
                   : address.is_link_local() ? kLinkScope
                                             : kGlobalScope;
  std::string body = bytes_of(AddressHeader{family_of(address), static_cast<u8>(own.subnet.prefix),
                                            kPermanent, scope, own.dev->ifindex}) +
                     attribute(kAddress, view_of(address.bytes()));
  if (address.is_v4())
    body += attribute(kLocal, view_of(address.bytes())) + name_attribute(kLabel, *own.dev);
  return {kNewAddress, body};
}

NetlinkMessage describe(const Route& route) {
  enum : u8 { kUnicast = 1, kFromKernel, kFromBoot, kMainTable = 254 };
  const IpAddress& to = route.to.address;
  const IpAddress source = source_address(*route.dev, to);
  const bool is_own_subnet = !route.gateway && route.to.prefix && source.matches(to, route.mask);
  std::string body =
      bytes_of(RouteHeader{family_of(to), static_cast<u8>(route.to.prefix), 0, 0, kMainTable,
                           is_own_subnet ? kFromKernel : kFromBoot,
                           route.gateway || !to.is_v4() ? kGlobalScope : kLinkScope, kUnicast}) +
      attribute(kOutputDevice, bytes_of(route.dev->ifindex));
  if (route.to.prefix) body += attribute(kDestination, view_of(to.bytes()));
  if (route.gateway) body += attribute(kGateway, view_of(route.gateway->bytes()));
  if (is_own_subnet && to.is_v4()) body += attribute(kPreferredSource, view_of(source.bytes()));
  return {kNewRoute, body};
}

int dump(const NetlinkMessage& request, std::vector<NetlinkMessage>& replies) {
  if (request.type == kGetLink) {
    for (net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head))
      replies.push_back(describe(dev));
    return 0;
  }
  const auto family = value_in<u8>(request.body);
  for (const bool v4 : {true, false}) {
    if (family == (v4 ? AF_INET6 : AF_INET)) continue;
    for (const InterfaceAddress& each : addresses(v4)) {
      if (request.type == kGetAddress) replies.push_back(describe(each));
    }
    for (const Route& each : routes(v4)) {
      if (request.type == kGetRoute && !(each.dev->flags & IFF_LOOPBACK))
        replies.push_back(describe(each));
    }
  }
  return request.type == kGetAddress || request.type == kGetRoute ? 0 : -EOPNOTSUPP;
}

int add_link(const std::string& name, Attributes& given) {
  enum : u16 { kKind = 1, kData, kVlanId = 1 };
  Attributes info = parse_attributes(given[kLinkInfo]);
  const std::string kind = text_in(info[kKind]);
  if (kind != "vlan")
    return create_link(
        kind, name.empty() ? kind + "%d" : name,
        {reinterpret_cast<const u8*>(given[IFLA_ADDRESS].data()), given[IFLA_ADDRESS].size()});
  net_device* lower = device_with_index(value_in<int>(given[kLowerLink]));
  return lower
             ? add_vlan(*lower, name.c_str(), value_in<u16>(parse_attributes(info[kData])[kVlanId]))
             : -ENODEV;
}

int change_link(net_device& dev, Request<LinkHeader>& request) {
  auto& [header, given] = request;
  sockaddr address{dev.type};
  given[IFLA_ADDRESS].copy(address.sa_data, sizeof address.sa_data);
  int error = given[IFLA_ADDRESS].empty() ? 0 : dev_set_mac_address(&dev, &address, nullptr);
  if (!error && given.contains(IFLA_MTU)) error = dev_set_mtu(&dev, value_in<int>(given[IFLA_MTU]));
  if (!error && given.contains(kQueueLength)) dev.tx_queue_len = value_in<u32>(given[kQueueLength]);
  if (!error && header.changed)
    error = dev_change_flags(&dev, (dev.flags & ~header.changed) | (header.flags & header.changed),
                             nullptr);
  return error;
}

int serve_link(u16 type, Request<LinkHeader> request, std::vector<NetlinkMessage>& replies) {
  const std::string name = text_in(request.given[IFLA_IFNAME]);
  net_device* dev = request.header.index ? device_with_index(request.header.index)
                                         : __dev_get_by_name(&init_net, name.c_str());
  if (type == kNewLink && request.given.contains(kLinkInfo))
    return dev ? -EEXIST : add_link(name, request.given);
  if (!dev) return -ENODEV;
  if (type == kGetLink) return replies.push_back(describe(*dev)), 0;
  const bool renames = !name.empty() && name != dev->name;
  return type == kRemoveLink || renames ? -EOPNOTSUPP : change_link(*dev, request);
}

bool fits(u8 family, u8 prefix) {
  return (family == AF_INET && prefix <= 32) || (family == AF_INET6 && prefix <= 128);
}

int change_address(bool adds, Request<AddressHeader> request) {
  const std::optional<IpAddress> address =
      request.address(request.given.contains(kLocal) ? kLocal : kAddress);
  net_device* dev = device_with_index(request.header.index);
  if (!address || !fits(family_of(*address), request.header.prefix)) return -EINVAL;
  if (!dev) return -ENODEV;
  return adds ? add_address(*dev, *address, request.header.prefix) : remove_address(*dev, *address);
}

int change_route(bool adds, Request<RouteHeader> request) {
  const Subnet to{request.address(kDestination)
                      .value_or(request.header.family == AF_INET ? IpAddress(0) : IpAddress()),
                  request.header.prefix};
  if (!fits(family_of(to.address), request.header.prefix)) return -EINVAL;
  if (!adds) return remove_route(to);
  return add_route_via(device_with_index(value_in<int>(request.given[kOutputDevice])), to,
                       request.address(kGateway));
}

}  // namespace

int serve_rtnetlink(const NetlinkMessage& request, bool dumps,
                    std::vector<NetlinkMessage>& replies) {
  const RtnlLock lock;
  const u16 type = request.type;
  if (dumps) return dump(request, replies);
  if (type <= kSetLink) return serve_link(type, Request<LinkHeader>(request.body), replies);
  if (type == kNewAddress || type == kRemoveAddress)
    return change_address(type == kNewAddress, Request<AddressHeader>(request.body));
  if (type == kNewRoute || type == kRemoveRoute)
    return change_route(type == kNewRoute, Request<RouteHeader>(request.body));
  return -EOPNOTSUPP;
}

}  // namespace drydock
