// `ip link`, `ip address` and `ip route`.
#include <fmt/format.h>

#include <algorithm>

#include "kernel/core/entries.h"
#include "net/core/link_kinds.h"
#include "net/core/virtual_devices.h"
#include "net/user/user_socket.h"
#include "soc/error.h"
#include "tools/drydock/shell/network/arguments.h"
#include "tools/drydock/wire/identity.h"

namespace drydock::shell {
namespace {

Subnet parse_subnet(const std::string& text) {
  const std::optional<Subnet> subnet = Subnet::parse(text);
  if (!subnet) throw Error(fmt::format("invalid prefix '{}'", text));
  return *subnet;
}

std::string describe(const net_device& dev) {
  const bool is_up = dev.flags & IFF_UP;
  std::vector<const char*> flags;
  if (is_up && !netif_carrier_ok(&dev)) flags.push_back("NO-CARRIER");
  for (const auto& [flag, name] : {std::pair{IFF_LOOPBACK, "LOOPBACK"},
                                   {IFF_BROADCAST, "BROADCAST"},
                                   {IFF_MULTICAST, "MULTICAST"},
                                   {IFF_NOARP, "NOARP"},
                                   {IFF_ALLMULTI, "ALLMULTI"},
                                   {IFF_PROMISC, "PROMISC"},
                                   {IFF_UP, "UP"}}) {
    if (dev.flags & flag) flags.push_back(name);
  }
  if (is_up && netif_carrier_ok(&dev)) flags.push_back("LOWER_UP");
  return fmt::format("{}: {}: <{}> mtu {} qlen {}\n    link/{} {:02x} brd {:02x}\n", dev.ifindex,
                     dev.name, fmt::join(flags, ","), dev.mtu, dev.tx_queue_len,
                     dev.type == ARPHRD_LOOPBACK ? "loopback" : "ether",
                     fmt::join(std::span(dev.dev_addr, dev.addr_len), ":"),
                     fmt::join(std::span(dev.broadcast, dev.addr_len), ":"));
}

std::string show_devices(Cursor& words, const std::vector<bool>& families) {
  words.take("show", 1) || words.take("list", 1);
  words.take("dev");
  const net_device* only = words.done() ? nullptr : &find_device(words.next());
  std::string text;
  for (const net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    if (only && only != &dev) continue;
    text += describe(dev);
    for (const bool v4 : families) {
      for (const InterfaceAddress& each : addresses(v4)) {
        if (each.dev == &dev)
          text += fmt::format("    {} {}\n", v4 ? "inet" : "inet6", each.subnet.text());
      }
    }
  }
  return text;
}

void set_mac_address(net_device& dev, const std::string& text) {
  sockaddr address{ARPHRD_ETHER};
  try {
    std::ranges::copy(parse_identity("", text).mac, address.sa_data);
  } catch (const InputError&) {
    throw Error(fmt::format("'{}' is not one station's address", text));
  }
  check(dev_set_mac_address(&dev, &address, nullptr), "SIOCSIFHWADDR");
}

void set_link(Cursor& words) {
  words.take("dev");
  net_device& dev = find_device(words.next());
  const auto set_flag = [&](unsigned flag, bool on) {
    check(dev_change_flags(&dev, on ? dev.flags | flag : dev.flags & ~flag, nullptr),
          "SIOCSIFFLAGS");
  };
  while (!words.done()) {
    if (const bool up = words.take("up"); up || words.take("down")) {
      set_flag(IFF_UP, up);
    } else if (words.take("promisc")) {
      set_flag(IFF_PROMISC, words.on_or_off());
    } else if (words.take("allmulticast")) {
      set_flag(IFF_ALLMULTI, words.on_or_off());
    } else if (words.take("mtu")) {
      check(dev_set_mtu(&dev, words.number(INT32_MAX)), "SIOCSIFMTU");
    } else if (words.take("address", 4)) {
      set_mac_address(dev, words.next());
    } else {
      words.reject();
    }
  }
}

void add_link_of_kind(Cursor& words) {
  words.take("name");
  const std::string& name = words.next();
  if (!words.take("type")) words.reject();
  check(create_link(words.next(), name), name);
}

void add_link(Cursor& words) {
  if (!words.take("link")) return add_link_of_kind(words);
  net_device& lower = find_device(words.next());
  words.take("name");
  const std::string& name = words.next();
  if (!words.take("type") || !words.take("vlan") || !words.take("id")) words.reject();
  check(add_vlan(lower, name.c_str(), words.number(U16_MAX)), name);
}

std::string link(Cursor& words) {
  if (words.take("set")) {
    set_link(words);
  } else if (words.take("add")) {
    add_link(words);
  } else {
    return show_devices(words, {});
  }
  return "";
}

std::string address(Cursor& words, const std::vector<bool>& families) {
  const bool adds = words.take("add", 1);
  if (!adds && !words.take("delete", 1)) return show_devices(words, families);
  const Subnet subnet = parse_subnet(words.next());
  if (!words.take("dev")) words.reject();
  net_device& dev = find_device(words.next());
  check(
      adds ? add_address(dev, subnet.address, subnet.prefix) : remove_address(dev, subnet.address),
      subnet.text());
  return "";
}

std::string show_routes(bool v4) {
  std::string text;
  for (const Route& each : routes(v4)) {
    if (each.dev->flags & IFF_LOOPBACK) continue;
    text += fmt::format("{}{} dev {}\n", each.to.prefix ? each.to.text() : "default",
                        each.gateway ? " via " + each.gateway->text() : "", each.dev->name);
  }
  return text;
}

std::string route(Cursor& words, bool v4) {
  const bool adds = words.take("add", 1);
  if (!adds && !words.take("delete", 1)) {
    words.take("show", 1) || words.take("list", 1);
    return show_routes(v4);
  }
  const std::string& target = words.next();
  const std::optional<IpAddress> gateway =
      words.take("via") ? std::optional(parse_host(words.next())) : std::nullopt;
  net_device* dev = words.take("dev") ? &find_device(words.next()) : nullptr;
  const Subnet to = target != "default"
                        ? parse_subnet(target)
                        : Subnet{(gateway ? gateway->is_v4() : v4) ? IpAddress(0) : IpAddress()};
  if (!adds) return check(remove_route(to), target), "";
  if (gateway && gateway->is_v4() != to.address.is_v4()) check(-EAFNOSUPPORT, target);
  check(add_route_via(dev, to, gateway), target);
  return "";
}

int ip(const Words& given) {
  Cursor words(given);
  // Each is true for IPv4.
  const std::vector<bool> families = words.take("-4")   ? std::vector{true}
                                     : words.take("-6") ? std::vector{false}
                                                        : std::vector{true, false};
  std::string text;
  {
    const RtnlLock lock;
    if (words.take("link", 1)) {
      text = link(words);
    } else if (words.take("address", 1)) {
      text = address(words, families);
    } else if (words.take("route", 1)) {
      text = route(words, families[0]);
    } else {
      words.reject();
    }
  }
  if (!words.done()) words.reject();
  print(text);
  return 0;
}

const Program kIp(
    "ip",
    "[-4|-6] link [set DEV up|down|mtu N|address MAC|promisc on|off | add link DEV name NAME "
    "type vlan id N] | address [add|del PREFIX dev DEV] | route [add|del PREFIX [via ADDRESS] [dev "
    "DEV]]",
    ip);

}  // namespace
}  // namespace drydock::shell
