// `ethtool`, which calls a driver's ethtool_ops as Linux's does.
#include <algorithm>

#include "linux/phy.h"
#include "tools/drydock/shell/network/arguments.h"

namespace drydock::shell {
namespace {

struct Feature {
  const char* short_name;
  const char* name;
  netdev_features_t bits;
};

constexpr std::array kFeatures{Feature{"rx", "rx-checksumming", NETIF_F_RXCSUM},
                               Feature{"tx", "tx-checksumming", NETIF_F_CSUM_MASK},
                               Feature{"sg", "scatter-gather", NETIF_F_SG},
                               Feature{"tso", "tcp-segmentation-offload", NETIF_F_ALL_TSO},
                               Feature{"rxvlan", "rx-vlan-offload", NETIF_F_HW_VLAN_CTAG_RX},
                               Feature{"txvlan", "tx-vlan-offload", NETIF_F_HW_VLAN_CTAG_TX}};

constexpr std::array kCoalescing{
    std::pair{"rx-usecs", &ethtool_coalesce::rx_coalesce_usecs},
    std::pair{"rx-frames", &ethtool_coalesce::rx_max_coalesced_frames},
    std::pair{"tx-usecs", &ethtool_coalesce::tx_coalesce_usecs},
    std::pair{"tx-frames", &ethtool_coalesce::tx_max_coalesced_frames}};

const char* on_off(bool on) { return on ? "on" : "off"; }

template <auto kOperation>
auto* operation(const net_device& dev) {
  if (!dev.ethtool_ops || !(dev.ethtool_ops->*kOperation)) check(-EOPNOTSUPP, dev.name);
  return dev.ethtool_ops->*kOperation;
}

ethtool_link_ksettings link_settings(net_device& dev) {
  ethtool_link_ksettings settings{};
  check(operation<&ethtool_ops::get_link_ksettings>(dev)(&dev, &settings), dev.name);
  return settings;
}

std::string show_link(net_device& dev, Cursor& /*words*/) {
  const ethtool_link_settings link = link_settings(dev).base;
  const bool is_known = static_cast<int>(link.speed) > 0;
  return fmt::format(
      "Settings for {}:\n\tSpeed: {}\n\tDuplex: {}\n\tAuto-negotiation: {}\n\tLink detected: {}\n",
      dev.name, is_known ? fmt::format("{}Mb/s", link.speed) : "Unknown!",
      !is_known                    ? "Unknown!"
      : link.duplex == DUPLEX_FULL ? "Full"
                                   : "Half",
      on_off(link.autoneg),
      netif_running(&dev) && operation<&ethtool_ops::get_link>(dev)(&dev) ? "yes" : "no");
}

std::string set_link(net_device& dev, Cursor& words) {
  ethtool_link_ksettings settings = link_settings(dev);
  while (!words.done()) {
    if (words.take("speed")) {
      settings.base.speed = words.number();
    } else if (words.take("autoneg")) {
      settings.base.autoneg = words.on_or_off();
    } else {
      const bool is_duplex = words.take("duplex");
      settings.base.duplex = is_duplex && words.take("full") ? DUPLEX_FULL : DUPLEX_HALF;
      if (!is_duplex || (settings.base.duplex == DUPLEX_HALF && !words.take("half")))
        words.reject();
    }
  }
  check(operation<&ethtool_ops::set_link_ksettings>(dev)(&dev, &settings), dev.name);
  return "";
}

std::string renegotiate(net_device& dev, Cursor& /*words*/) {
  check(operation<&ethtool_ops::nway_reset>(dev)(&dev), dev.name);
  return "";
}

std::string show_driver(net_device& dev, Cursor& /*words*/) {
  ethtool_drvinfo info{};
  if (dev.ethtool_ops && dev.ethtool_ops->get_drvinfo) dev.ethtool_ops->get_drvinfo(&dev, &info);
  const device* parent = dev.dev.parent;
  return fmt::format("driver: {}\nbus-info: {}\n",
                     *info.driver || !parent ? info.driver : dev_driver_string(parent),
                     *info.bus_info || !parent ? info.bus_info : dev_name(parent));
}

std::string counters(const net_device& dev, u32 count,
                     const std::function<void(u8*, ethtool_stats*, u64*)>& fill) {
  // In the kernel's memory, where a driver that writes too many is caught.
  const std::unique_ptr<void, void (*)(const void*)> names(
      kcalloc(count, ETH_GSTRING_LEN, GFP_KERNEL), kfree);
  const std::unique_ptr<void, void (*)(const void*)> values(kcalloc(count, sizeof(u64), GFP_KERNEL),
                                                            kfree);
  if (!names || !values) check(-ENOMEM, dev.name);
  ethtool_stats header{count};
  fill(static_cast<u8*>(names.get()), &header, static_cast<u64*>(values.get()));
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    const char* name = static_cast<char*>(names.get()) + i * ETH_GSTRING_LEN;
    text += fmt::format("     {}: {}\n",
                        std::string_view(name, std::find(name, name + ETH_GSTRING_LEN, 0)),
                        static_cast<u64*>(values.get())[i]);
  }
  return text;
}

std::string show_statistics(net_device& dev, Cursor& /*words*/) {
  const u32 count =
      check(operation<&ethtool_ops::get_sset_count>(dev)(&dev, ETH_SS_STATS), dev.name);
  return "NIC statistics:\n" +
         counters(dev, count, [&](u8* names, ethtool_stats* header, u64* values) {
           operation<&ethtool_ops::get_strings>(dev)(&dev, ETH_SS_STATS, names);
           operation<&ethtool_ops::get_ethtool_stats>(dev)(&dev, header, values);
         });
}

std::string show_phy_statistics(net_device& dev, Cursor& /*words*/) {
  const u32 count =
      check(dev.phydev ? phy_ethtool_get_sset_count(dev.phydev) : -EOPNOTSUPP, dev.name);
  return "PHY statistics:\n" +
         counters(dev, count, [&](u8* names, ethtool_stats* header, u64* values) {
           phy_ethtool_get_strings(dev.phydev, names);
           phy_ethtool_get_stats(dev.phydev, header, values);
         });
}

ethtool_pauseparam pausing(net_device& dev) {
  ethtool_pauseparam values{};
  operation<&ethtool_ops::get_pauseparam>(dev)(&dev, &values);
  return values;
}

std::string show_pausing(net_device& dev, Cursor& /*words*/) {
  const ethtool_pauseparam values = pausing(dev);
  return fmt::format("Pause parameters for {}:\nAutonegotiate:\t{}\nRX:\t\t{}\nTX:\t\t{}\n",
                     dev.name, on_off(values.autoneg), on_off(values.rx_pause),
                     on_off(values.tx_pause));
}

std::string set_pausing(net_device& dev, Cursor& words) {
  ethtool_pauseparam values = pausing(dev);
  while (!words.done()) {
    u32* setting = words.take("autoneg") ? &values.autoneg
                   : words.take("rx")    ? &values.rx_pause
                   : words.take("tx")    ? &values.tx_pause
                                         : nullptr;
    if (!setting) words.reject();
    *setting = words.on_or_off();
  }
  check(operation<&ethtool_ops::set_pauseparam>(dev)(&dev, &values), dev.name);
  return "";
}

std::string show_features(net_device& dev, Cursor& /*words*/) {
  std::string text = fmt::format("Features for {}:\n", dev.name);
  for (const Feature& each : kFeatures) {
    text += fmt::format("{}: {}{}\n", each.name, on_off(dev.features & each.bits),
                        dev.hw_features & each.bits ? "" : " [fixed]");
  }
  return text;
}

std::string set_features(net_device& dev, Cursor& words) {
  while (!words.done()) {
    const auto feature = std::ranges::find_if(
        kFeatures, [&](const Feature& each) { return words.take(each.short_name); });
    if (feature == kFeatures.end()) words.reject();
    const bool on = words.on_or_off();
    const netdev_features_t bits = feature->bits & dev.hw_features;
    dev.wanted_features = on ? dev.wanted_features | bits : dev.wanted_features & ~bits;
    netdev_update_features(&dev);
    if (on != !!(dev.features & feature->bits))
      throw Error(fmt::format("cannot change {}", feature->name));
  }
  return "";
}

ethtool_coalesce coalescing(net_device& dev) {
  ethtool_coalesce values{};
  kernel_ethtool_coalesce more{};
  check(operation<&ethtool_ops::get_coalesce>(dev)(&dev, &values, &more, nullptr), dev.name);
  return values;
}

std::string show_coalescing(net_device& dev, Cursor& /*words*/) {
  const ethtool_coalesce values = coalescing(dev);
  std::string text = fmt::format("Coalesce parameters for {}:\n", dev.name);
  for (const auto& [name, field] : kCoalescing)
    text += fmt::format("{}: {}\n", name, values.*field);
  return text;
}

std::string set_coalescing(net_device& dev, Cursor& words) {
  ethtool_coalesce values = coalescing(dev);
  while (!words.done()) {
    const auto setting =
        std::ranges::find_if(kCoalescing, [&](const auto& each) { return words.take(each.first); });
    if (setting == kCoalescing.end()) words.reject();
    values.*setting->second = words.number();
  }
  kernel_ethtool_coalesce more{};
  check(operation<&ethtool_ops::set_coalesce>(dev)(&dev, &values, &more, nullptr), dev.name);
  return "";
}

int ethtool(const Words& given) {
  using Action = std::string (*)(net_device&, Cursor&);
  constexpr std::array<std::pair<const char*, Action>, 11> kActions{
      {{"-s", set_link},
       {"-a", show_pausing},
       {"-A", set_pausing},
       {"--phy-statistics", show_phy_statistics},
       {"-r", renegotiate},
       {"-i", show_driver},
       {"-S", show_statistics},
       {"-k", show_features},
       {"-K", set_features},
       {"-c", show_coalescing},
       {"-C", set_coalescing}}};
  Cursor words(given);
  const auto chosen =
      std::ranges::find_if(kActions, [&](const auto& each) { return words.take(each.first); });
  if (chosen == kActions.end() && !given.empty() && given[0].starts_with('-')) words.reject();
  std::string text;
  {
    const RtnlLock lock;
    text =
        (chosen == kActions.end() ? show_link : chosen->second)(find_device(words.next()), words);
  }
  if (!words.done()) words.reject();
  print(text);
  return 0;
}

const Program kEthtool("ethtool",
                       "[-i|-S|-k|-c|-a|-r|--phy-statistics] DEV | -K|-C|-A|-s DEV NAME VALUE...",
                       ethtool);

}  // namespace
}  // namespace drydock::shell
