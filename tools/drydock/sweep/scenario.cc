#include "tools/drydock/sweep/scenario.h"

#include <algorithm>
#include <ranges>

#include "kernel/core/entries.h"
#include "kernel/model/model.h"
#include "kernel/module/loader.h"
#include "kernel/time/time.h"
#include "linux/ethtool.h"
#include "linux/linkmode.h"
#include "net/core/core.h"
#include "tools/drydock/board/boot.h"

namespace drydock {
namespace {

// More than any usual ring holds.
constexpr size_t kBurst = 600;
constexpr size_t kBackground = 40;
constexpr Time kSettling = 5ms;
constexpr Time kRecovery = 3s;

class Exercise {
 public:
  Exercise(net_device& dev, const Traffic& traffic, const Trial& trial)
      : dev_(dev),
        traffic_(traffic),
        trial_(trial),
        dice_(trial.number),
        // It stays plugged in, and may still be sending, after the device has gone.
        sender_(*new Sender(wire_of(&dev), traffic)) {}

  bool run() {
    // Runtime PM gets time to turn the device off, so that opening has to turn it on.
    sleep_for(1s);
    // An open that has failed must leave the device fit for another.
    if (!open() && !open()) return false;

    exchange(traffic_.frames.size());
    disturb();
    if (trial_.type != Trial::kFail && trial_.type != Trial::kPlain) {
      sender_.send(kBackground);
      sleep_for(dice_.span(1ms));
    }
    const RtnlLock lock;
    if (trial_.type != Trial::kUnbind) dev_close(&dev_);
    return true;
  }

 private:
  bool open() { return bring_up(&dev_, traffic_.board, true).empty(); }

  void exchange(size_t count) {
    sender_.send(count);
    do sleep_for(kSettling);
    while (!sender_.idle());
  }

  void recover() {
    wait_for_link(dev_);
    exchange(traffic_.frames.size());
  }

  void disturb() {
    switch (trial_.type) {
      case Trial::kLinkFlap: sleep_for(kRecovery); return recover();
      case Trial::kSlowLink: slow_down(); return fill_rings();
      case Trial::kSecondCpu: return trial_.number % 2 ? flood() : void();
      case Trial::kFullRing: return fill_rings();
      case Trial::kTimeout: time_out(); return recover();
      case Trial::kSuspend:
        sender_.send(kBackground);
        sleep_for(dice_.span(1ms));
        suspend_system(1s);
        return recover();
      case Trial::kSettings: return change_settings();
      default: return;
    }
  }

  // With soft interrupts off nothing is reaped, so both rings fill.
  void fill_rings() {
    {
      const SoftirqsOff softirqs_off;
      for (size_t i = 0; i < kBurst; ++i) transmit(i);
      for (sender_.send(kBurst); !sender_.idle();) spend(1ms);
    }
    sleep_for(kRecovery);
  }

  // Nothing else comes along to restart a queue whose wake-up is lost.
  void flood() {
    {
      const SoftirqsOff softirqs_off;
      for (size_t i = 0; i < kBurst; ++i) transmit(i);
    }
    sleep_for(kRecovery);
  }

  void transmit(size_t variant) {
    sk_buff* skb = netdev_alloc_skb(&dev_, ETH_ZLEN + sizeof(u64));
    if (!skb) return;
    skb_reserve(skb, static_cast<int>(variant % sizeof(u64)));
    std::memset(skb_put(skb, ETH_ZLEN), 0xff, ETH_ZLEN);
    dev_queue_xmit(skb);
  }

  void slow_down() {
    const ethtool_ops* ops = dev_.ethtool_ops;
    if (!ops || !ops->get_link_ksettings || !ops->set_link_ksettings) return;
    {
      const RtnlLock lock;
      ethtool_link_ksettings settings{};
      if (ops->get_link_ksettings(&dev_, &settings)) return;
      linkmode_clear_bit(ETHTOOL_LINK_MODE_100baseT_Full_BIT, settings.link_modes.advertising);
      linkmode_clear_bit(ETHTOOL_LINK_MODE_100baseT_Half_BIT, settings.link_modes.advertising);
      ops->set_link_ksettings(&dev_, &settings);
    }
    sleep_for(kRecovery);
    wait_for_link(dev_);
  }

  // As the watchdog would, with packets still in the ring.
  void time_out() {
    if (!dev_.netdev_ops->ndo_tx_timeout) return;
    netif_tx_lock_bh(&dev_);
    dev_.netdev_ops->ndo_tx_timeout(&dev_, 0);
    netif_tx_unlock_bh(&dev_);
    for (size_t i = 0; i < kBackground; ++i) transmit(i);
    sleep_for(kRecovery);
  }

  void change_settings() {
    constexpr MacAddress kGroup{0x01, 0x00, 0x5e, 0, 0, 0xfb};
    sender_.send_oversized();
    sender_.send(kBackground);
    {
      const RtnlLock lock;
      dev_mc_add(&dev_, kGroup.data());
      dev_change_flags(&dev_, dev_.flags | (trial_.number % 2 ? IFF_PROMISC : IFF_ALLMULTI),
                       nullptr);
      dev_.wanted_features ^= dev_.hw_features;
      netdev_update_features(&dev_);
      rtnl_link_stats64 stats{};
      dev_get_stats(&dev_, &stats);
    }
    exchange(traffic_.frames.size());
  }

  net_device& dev_;
  const Traffic& traffic_;
  Trial trial_;
  Dice dice_;
  Sender& sender_;
};

bool is_driven_by(const net_device& dev, const std::vector<std::string>& modules) {
  const device* parent = dev.dev.parent;
  const module* owner =
      parent && parent->driver && dev_of_node(parent) ? parent->driver->owner : nullptr;
  return owner && std::ranges::count(modules, owner->name);
}

}  // namespace

std::string run_default_scenario(const std::vector<std::string>& modules, const Traffic& traffic,
                                 const Trial& trial) {
  std::string trouble;
  for (net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    if (is_driven_by(dev, modules) && !Exercise(dev, traffic, trial).run())
      trouble = std::string(dev.name) + " did not open, or has no link";
  }
  // Unloading unbinds. A module with no exit function stays, as it would on Linux.
  for (const std::string& name : std::views::reverse(modules)) unload_module(name);
  // Whatever was left running gets its chance to do harm.
  sleep_for(kSettling);
  return trouble;
}

}  // namespace drydock
