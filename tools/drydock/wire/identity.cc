#include "tools/drydock/wire/identity.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "net/core/virtual_devices.h"
#include "net/inet/route.h"
#include "soc/error.h"
#include "tools/drydock/board/boot.h"
#include "tools/drydock/host/text.h"

namespace drydock {
namespace {

Subnet parse_ip(const std::string& text) {
  const auto reject = [&](const std::string& why) {
    throw InputError(fmt::format("--ip {}: {}", text, why));
  };
  const std::optional<IpAddress> address = IpAddress::parse(text.substr(0, text.find('/')));
  if (!address) reject("expected an address such as 192.0.2.2/24 or 2001:db8::2/64");
  const std::optional<Subnet> subnet =
      text.find('/') == std::string::npos ? usual_subnet(*address) : Subnet::parse(text);
  if (!subnet) reject(fmt::format("the prefix must be from 0 to {}", address->bits()));
  if (!can_be_host(*address)) reject("that cannot be the address of one host on a wire");
  return *subnet;
}

MacAddress parse_mac(const std::string& text) {
  MacAddress mac{};
  const std::vector<std::string> parts = split(text, ":-");
  bool ok = parts.size() == mac.size() &&
            std::ranges::count(text, ':') + std::ranges::count(text, '-') == 5;
  for (size_t i = 0; ok && i < mac.size(); ++i) {
    const std::string_view part = parts[i];
    ok =
        part.size() <= 2 && std::from_chars(part.begin(), part.end(), mac[i], 16).ptr == part.end();
  }
  if (!ok)
    throw InputError(fmt::format("--mac {}: expected an address such as 02:00:00:00:00:02", text));
  if (!can_be_station(mac))
    throw InputError(
        fmt::format("--mac {}: a multicast or zero address cannot be one station's", text));
  return mac;
}

int set_mac(net_device& dev, const MacAddress& mac) {
  if (std::ranges::equal(mac, std::span(dev.dev_addr, ETH_ALEN))) return 0;
  sockaddr address{ARPHRD_ETHER};
  std::ranges::copy(mac, address.sa_data);
  const int error = dev_set_mac_address(&dev, &address, nullptr);
  if (error != -EOPNOTSUPP) return error;
  // A driver that cannot change its address will still take the new one when it is opened.
  dev_addr_set(&dev, mac.data());
  return 0;
}

std::string configure(net_device* dev, const Identity& identity, bool all_on_link) {
  const RtnlLock lock;
  if (const int error = set_mac(*dev, identity.mac))
    return fmt::format("eth0 refused its address: {}", std::strerror(-error));
  if (const int error = dev_open(dev, nullptr))
    return fmt::format("eth0 did not open: {}", std::strerror(-error));
  for (const VlanTag& tag : identity.vlans) {
    const std::string name = fmt::format("{}.{}", dev->name, tag.id);
    if (const int error = add_vlan(*dev, name.c_str(), tag.id, tag.type))
      return fmt::format("cannot make {}: {}", name, std::strerror(-error));
    dev = __dev_get_by_name(&init_net, name.c_str());
    dev_open(dev, nullptr);
  }
  for (const Subnet& each : identity.addresses) {
    add_address(*dev, each.address, each.prefix);
    if (all_on_link) add_route(*dev, each.address, 0);
  }
  return "";
}

}  // namespace

bool can_be_host(const IpAddress& address) {
  const uint8_t first = address.bytes()[0];
  return !address.is_loopback() && !address.is_multicast() && !address.is_any() &&
         (!address.is_v4() || (first != 0 && first < 224));
}

Subnet usual_subnet(const IpAddress& address) { return {address, address.is_v4() ? 24U : 64U}; }

bool Identity::has(const IpAddress& address) const {
  return std::ranges::count(addresses, address, &Subnet::address);
}

std::string Identity::mac_text() const { return fmt::format("{:02x}", fmt::join(mac, ":")); }

std::string Identity::text() const {
  std::string all;
  const size_t named = addresses.size() > 3 ? 2 : addresses.size();
  for (const Subnet& each : std::span(addresses).first(named))
    all += (all.empty() ? "" : " and ") + each.text();
  if (named < addresses.size()) all += fmt::format(" and {} more", addresses.size() - named);
  all += " at " + mac_text();
  for (const VlanTag& tag : vlans) all += fmt::format(" in VLAN {}", tag.id);
  return all;
}

Identity parse_identity(const std::string& ip, const std::string& mac) {
  Identity identity;
  if (!ip.empty()) identity.addresses = {parse_ip(ip)};
  if (!mac.empty()) identity.mac = parse_mac(mac);
  return identity;
}

std::string bring_up(net_device* dev, const Identity& identity, bool all_on_link) {
  if (!dev) return "no driver has registered eth0";
  std::string trouble = configure(dev, identity, all_on_link);
  if (trouble.empty() && !wait_for_link(*dev)) trouble = "eth0 has no link";
  return trouble;
}

}  // namespace drydock
