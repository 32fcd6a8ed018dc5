// The ioctls of ifconfig and route (netdevice(7)), and those that reach a driver's PHY. They know
// only a device's first IPv4 address.
#include <algorithm>

#include "kernel/core/entries.h"
#include "kernel/user/calls.h"
#include "net/user/user_socket.h"

namespace drydock {
namespace {

enum Command : uint16_t {
  kAddRoute = 0x890b,
  kRemoveRoute,
  kGetName = 0x8910,
  kGetList = 0x8912,
  kGetFlags,
  kSetFlags,
  kGetAddress,
  kSetAddress,
  kGetPeer,
  kGetBroadcast = 0x8919,
  kSetBroadcast,
  kGetMask,
  kSetMask,
  kGetMetric,
  kGetMtu = 0x8921,
  kSetMtu,
  kSetHardwareAddress = 0x8924,
  kGetHardwareAddress = 0x8927,
  kGetIndex = 0x8933,
  kGetQueueLength = 0x8942,
  kSetQueueLength,
  kGetMap = 0x8970,
};

size_t request_size() { return user().is_64_bit() ? 40 : 32; }

sockaddr_in socket_address(const IpAddress& address) { return {AF_INET, 0, {address.v4()}}; }
IpAddress address_at(const void* from) { return read_user<sockaddr_in>(from).sin_addr.s_addr; }

unsigned prefix_of(const IpAddress& mask) {
  const unsigned prefix = std::popcount(mask.v4());
  if (mask.mask(prefix).v4() != mask.v4()) fail(EINVAL);
  return prefix;
}

const InterfaceAddress* first_address(const net_device& dev) {
  const auto found = std::ranges::find(addresses(true), &dev, &InterfaceAddress::dev);
  return found == addresses(true).end() ? nullptr : &*found;
}

int replace_address(net_device& dev, IpAddress address, unsigned prefix) {
  if (const InterfaceAddress* old = first_address(dev))
    remove_address(dev, IpAddress(old->subnet.address));
  return address.is_any() ? 0 : add_address(dev, address, prefix);
}

int list_addresses(void* argument) {
  UserFields fields(argument);
  const size_t room = std::max(fields.get<int>(), 0);
  char* buffer = fields.get_pointer();
  std::string list;
  for (net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    for (const InterfaceAddress& each : addresses(true)) {
      if (each.dev != &dev || (buffer && list.size() + request_size() > room)) continue;
      list += bytes_of(dev.name) + bytes_of(socket_address(each.subnet.address));
      list.append(request_size() - IFNAMSIZ - sizeof(sockaddr_in), '\0');
    }
  }
  if (buffer) write_user(buffer, list.data(), list.size());
  write_user(argument, static_cast<int>(list.size()));
  return 0;
}

net_device& device_named(const void* name) {
  const auto text = read_user<std::array<char, IFNAMSIZ>>(name);
  net_device* dev = __dev_get_by_name(&init_net, std::string(text.data(), IFNAMSIZ - 1).c_str());
  if (!dev) fail(ENODEV);
  return *dev;
}

// From a struct rtentry.
int change_route(bool adds, char* entry) {
  enum { kViaGateway = 0x2, kToHost = 0x4 };
  const char* names = entry + long_size();
  UserFields rest(names + 3 * sizeof(sockaddr));
  const auto flags = rest.get<u16>();
  rest.get_long(), rest.get_long(), rest.get<u16>();
  const char* device = rest.get_pointer();
  const Subnet to{address_at(names),
                  flags & kToHost ? 32 : prefix_of(address_at(names + 2 * sizeof(sockaddr)))};
  if (!adds) return remove_route(to);
  return add_route_via(
      device ? &device_named(device) : nullptr, to,
      flags & kViaGateway ? std::optional(address_at(names + sizeof(sockaddr))) : std::nullopt);
}

int control_address(unsigned command, net_device& dev, void* value) {
  if (command == kSetAddress) {
    const IpAddress address = address_at(value);
    const u8 first = address.bytes()[0];
    return replace_address(dev, address, first < 128 ? 8 : first < 192 ? 16 : 24);
  }
  const InterfaceAddress* own = first_address(dev);
  if (!own) return -EADDRNOTAVAIL;
  if (command == kSetMask)
    return replace_address(dev, own->subnet.address, prefix_of(address_at(value)));
  // It always follows from the mask.
  if (command == kSetBroadcast) return address_at(value) == own->broadcast ? 0 : -EINVAL;
  write_user(value, socket_address(command == kGetMask        ? own->mask
                                   : command == kGetBroadcast ? own->broadcast
                                                              : own->subnet.address));
  return 0;
}

int control_phy(unsigned command, net_device& dev, void* argument) {
  auto request = read_user<ifreq>(argument);
  if (!dev.netdev_ops->ndo_eth_ioctl) return -EOPNOTSUPP;
  checked(dev.netdev_ops->ndo_eth_ioctl(&dev, &request, static_cast<int>(command)));
  write_user(argument, request);
  return 0;
}

int control_device(unsigned command, char* request) {
  net_device& dev = device_named(request);
  void* value = request + IFNAMSIZ;
  const auto give = [value](const auto& result) { return write_user(value, result), 0; };
  sockaddr hardware{dev.type};
  switch (command) {
    case kGetIndex: return give(dev.ifindex);
    case kGetFlags: return give(static_cast<u16>(interface_flags(dev)));
    case kSetFlags: return dev_change_flags(&dev, read_user<u16>(value), nullptr);
    case kGetMetric: return give(0);
    case kGetMap: return clear_user(value, request_size() - IFNAMSIZ) ? -EFAULT : 0;
    case kGetMtu: return give(dev.mtu);
    case kSetMtu: return dev_set_mtu(&dev, read_user<int>(value));
    case kGetQueueLength: return give(dev.tx_queue_len);
    case kSetQueueLength:
      if (read_user<int>(value) < 0) return -EINVAL;
      dev.tx_queue_len = read_user<int>(value);
      return 0;
    case kGetHardwareAddress:
      std::memcpy(hardware.sa_data, dev.dev_addr,
                  std::min<size_t>(dev.addr_len, sizeof hardware.sa_data));
      return give(hardware);
    case kSetHardwareAddress:
      hardware = read_user<sockaddr>(value);
      return dev_set_mac_address(&dev, &hardware, nullptr);
    case SIOCGMIIPHY:
    case SIOCGMIIREG:
    case SIOCSMIIREG: return control_phy(command, dev, request);
    default:
      return command >= kGetAddress && command <= kSetMask ? control_address(command, dev, value)
                                                           : -EOPNOTSUPP;
  }
}

}  // namespace

unsigned interface_flags(const net_device& dev) {
  constexpr unsigned kLowerUp = 0x10000;
  return (dev.flags & ~IFF_RUNNING) |
         (dev.flags & IFF_UP && netif_carrier_ok(&dev) ? IFF_RUNNING | kLowerUp : 0);
}

int add_route_via(net_device* dev, const Subnet& to, const std::optional<IpAddress>& gateway) {
  if (const std::optional<IpPath> path = gateway && !dev ? find_path(*gateway) : std::nullopt)
    dev = path->dev;
  return dev ? add_route(*dev, to.address, to.prefix, gateway) : -ENETUNREACH;
}

long control_interface(unsigned command, void* argument) {
  if (command >> 8 != kGetName >> 8) return -ENOTTY;
  const RtnlLock lock;
  auto* request = static_cast<char*>(argument);
  if (command == kGetList) return list_addresses(argument);
  if (command == kAddRoute || command == kRemoveRoute)
    return change_route(command == kAddRoute, request);
  if (command != kGetName) return control_device(command, request);
  const net_device* dev = device_with_index(read_user<int>(request + IFNAMSIZ));
  if (dev) write_user(request, dev->name);
  return dev ? 0 : -ENODEV;
}

}  // namespace drydock
