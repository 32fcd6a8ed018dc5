// Changing a registered device: up and down, flags, addresses, features, carrier. And its counters.
#include <algorithm>
#include <bit>

#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "net/core/core.h"

namespace drydock {
namespace {

constexpr unsigned kUserFlags = IFF_NOARP | IFF_PROMISC | IFF_ALLMULTI | IFF_MULTICAST;

void update_rx_mode(net_device& dev) {
  if (!(dev.flags & IFF_UP) || !netif_device_present(&dev) || !dev.netdev_ops->ndo_set_rx_mode)
    return;
  const SoftirqsOff softirqs_off;
  netif_addr_lock(&dev);
  dev.netdev_ops->ndo_set_rx_mode(&dev);
  netif_addr_unlock(&dev);
}

netdev_hw_addr* find_multicast(const net_device& dev, const unsigned char* address) {
  for (netdev_hw_addr& entry : entries<&netdev_hw_addr::list>(dev.mc.list)) {
    if (std::memcmp(entry.addr, address, dev.addr_len) == 0) return &entry;
  }
  return nullptr;
}

// Segmentation needs scatter-gather and checksums.
netdev_features_t without_impossible(netdev_features_t features) {
  if (!(features & NETIF_F_SG)) features &= ~NETIF_F_ALL_TSO;
  if (!(features & (NETIF_F_HW_CSUM | NETIF_F_IP_CSUM))) features &= ~NETIF_F_TSO;
  if (!(features & (NETIF_F_HW_CSUM | NETIF_F_IPV6_CSUM))) features &= ~NETIF_F_TSO6;
  return features;
}

}  // namespace

int dev_open(net_device* dev, netlink_ext_ack* /*extack*/) {
  ASSERT_RTNL();
  if (dev->flags & IFF_UP) return 0;
  if (!netif_device_present(dev)) return -ENODEV;
  const net_device_ops& ops = *dev->netdev_ops;
  set_bit(__LINK_STATE_START, &dev->state);
  notify(event::SetUpBegins{dev->dev.parent});
  int error = ops.ndo_validate_addr ? ops.ndo_validate_addr(dev) : 0;
  if (!error && ops.ndo_open) error = ops.ndo_open(dev);
  notify(event::SetUpEnded{dev->dev.parent, event::SetUpEnded::kOpen, error});
  if (error) {
    clear_bit(__LINK_STATE_START, &dev->state);
    return error;
  }
  dev->flags |= IFF_UP;
  update_rx_mode(*dev);
  start_tx_watchdog(*dev);
  announce(*dev, NetdevEvent::kUp);
  return 0;
}

void dev_close(net_device* dev) {
  ASSERT_RTNL();
  if (!(dev->flags & IFF_UP)) return;
  clear_bit(__LINK_STATE_START, &dev->state);
  deactivate_tx(*dev);
  if (dev->netdev_ops->ndo_stop) dev->netdev_ops->ndo_stop(dev);
  dev->flags &= ~IFF_UP;
  announce(*dev, NetdevEvent::kDown);
}

int dev_change_flags(net_device* dev, unsigned flags, netlink_ext_ack* extack) {
  dev->flags = (dev->flags & ~kUserFlags) | (flags & kUserFlags);
  update_rx_mode(*dev);
  if (flags & IFF_UP) return dev_open(dev, extack);
  dev_close(dev);
  return 0;
}

int dev_set_mtu(net_device* dev, int mtu) {
  const auto wanted = static_cast<unsigned>(mtu);
  if (wanted == dev->mtu) return 0;
  if (mtu < 0 || wanted < dev->min_mtu || (dev->max_mtu && wanted > dev->max_mtu)) return -EINVAL;
  if (!netif_device_present(dev)) return -ENODEV;
  if (dev->netdev_ops->ndo_change_mtu) return dev->netdev_ops->ndo_change_mtu(dev, mtu);
  dev->mtu = wanted;
  return 0;
}

int dev_set_mac_address(net_device* dev, sockaddr* address, netlink_ext_ack* /*extack*/) {
  if (!dev->netdev_ops->ndo_set_mac_address) return -EOPNOTSUPP;
  if (address->sa_family != dev->type) return -EINVAL;
  if (!netif_device_present(dev)) return -ENODEV;
  if (std::memcmp(dev->dev_addr, address->sa_data, dev->addr_len) != 0) {
    if (const int error = dev->netdev_ops->ndo_set_mac_address(dev, address)) return error;
  }
  dev->addr_assign_type = NET_ADDR_SET;
  announce(*dev, NetdevEvent::kAddressChanged);
  return 0;
}

void netdev_update_features(net_device* dev) {
  ASSERT_RTNL();
  const net_device_ops& ops = *dev->netdev_ops;
  netdev_features_t features = (dev->features & ~dev->hw_features) | dev->wanted_features;
  features =
      without_impossible(ops.ndo_fix_features ? ops.ndo_fix_features(dev, features) : features);
  if (features == dev->features) return;
  // A positive result means that the driver has set dev->features itself.
  const int result = ops.ndo_set_features ? ops.ndo_set_features(dev, features) : 0;
  if (result < 0)
    netdev_err(dev, "cannot change features to %pNF: %pe\n", &features, ERR_PTR(result));
  if (result == 0) dev->features = features;
}

int dev_mc_add(net_device* dev, const unsigned char* address) {
  if (netdev_hw_addr* known = find_multicast(*dev, address)) {
    ++known->refcount;
    return 0;
  }
  auto* added = static_cast<netdev_hw_addr*>(kzalloc(sizeof(netdev_hw_addr), GFP_ATOMIC));
  if (!added) return -ENOMEM;
  std::memcpy(added->addr, address, dev->addr_len);
  added->refcount = 1;
  list_add_tail(&added->list, &dev->mc.list);
  ++dev->mc.count;
  update_rx_mode(*dev);
  return 0;
}

int dev_mc_del(net_device* dev, const unsigned char* address) {
  netdev_hw_addr* entry = find_multicast(*dev, address);
  if (!entry) return -ENOENT;
  if (--entry->refcount) return 0;
  list_del(&entry->list);
  --dev->mc.count;
  kfree(entry);
  update_rx_mode(*dev);
  return 0;
}

int netif_set_real_num_tx_queues(net_device* dev, unsigned count) {
  if (!count || count > dev->num_tx_queues) return -EINVAL;
  const SoftirqsOff softirqs_off;
  dev->real_num_tx_queues = count;
  for (netdev_queue& queue : tx_queues(*dev).subspan(count)) skb_queue_purge(&queue.waiting);
  return 0;
}

int netif_set_real_num_rx_queues(net_device* dev, unsigned count) {
  if (!count || count > dev->num_rx_queues) return -EINVAL;
  dev->real_num_rx_queues = count;
  return 0;
}

unsigned long dev_trans_start(net_device* dev) {
  unsigned long latest = dev->_tx->trans_start;
  for (const netdev_queue& queue : tx_queues(*dev))
    latest =
        queue.trans_start && time_after(queue.trans_start, latest) ? queue.trans_start : latest;
  return latest;
}

void netif_carrier_on(net_device* dev) {
  if (test_and_clear_bit(__LINK_STATE_NOCARRIER, &dev->state)) start_tx_watchdog(*dev);
}

void netif_carrier_off(net_device* dev) {
  if (!test_and_set_bit(__LINK_STATE_NOCARRIER, &dev->state)) deactivate_tx(*dev);
}

void netif_device_detach(net_device* dev) {
  if (test_and_clear_bit(__LINK_STATE_PRESENT, &dev->state) && netif_running(dev))
    netif_tx_stop_all_queues(dev);
}

void netif_device_attach(net_device* dev) {
  if (test_and_set_bit(__LINK_STATE_PRESENT, &dev->state) || !netif_running(dev)) return;
  netif_tx_wake_all_queues(dev);
  start_tx_watchdog(*dev);
}

void netdev_stats_to_stats64(rtnl_link_stats64* to, const net_device_stats* from) {
  *to = std::bit_cast<rtnl_link_stats64>(*from);
}

void dev_fetch_sw_netstats(rtnl_link_stats64* stats, const pcpu_sw_netstats* counters) {
  stats->rx_packets += u64_stats_read(&counters->rx_packets);
  stats->rx_bytes += u64_stats_read(&counters->rx_bytes);
  stats->tx_packets += u64_stats_read(&counters->tx_packets);
  stats->tx_bytes += u64_stats_read(&counters->tx_bytes);
}

void dev_get_tstats64(net_device* dev, rtnl_link_stats64* stats) {
  netdev_stats_to_stats64(stats, &dev->stats);
  dev_fetch_sw_netstats(stats, dev->tstats);
}

rtnl_link_stats64* dev_get_stats(net_device* dev, rtnl_link_stats64* stats) {
  const net_device_ops& ops = *dev->netdev_ops;
  *stats = {};
  if (ops.ndo_get_stats64) {
    ops.ndo_get_stats64(dev, stats);
  } else {
    netdev_stats_to_stats64(stats, ops.ndo_get_stats ? ops.ndo_get_stats(dev) : &dev->stats);
  }
  stats->rx_dropped += dev->core_rx_dropped;
  stats->tx_dropped += dev->core_tx_dropped;
  return stats;
}

u32 ethtool_op_get_link(net_device* dev) { return netif_carrier_ok(dev); }

int ethtool_op_get_ts_info(net_device* /*dev*/, kernel_ethtool_ts_info* info) {
  info->so_timestamping =
      SOF_TIMESTAMPING_TX_SOFTWARE | SOF_TIMESTAMPING_RX_SOFTWARE | SOF_TIMESTAMPING_SOFTWARE;
  info->phc_index = -1;
  return 0;
}

void ethtool_puts(u8** names, const char* name) {
  sized_strscpy(reinterpret_cast<char*>(std::exchange(*names, *names + ETH_GSTRING_LEN)), name,
                ETH_GSTRING_LEN);
}

void ethtool_sprintf(u8** names, const char* fmt, ...) {
  ethtool_puts(names, FORMAT_ARGUMENTS(fmt).c_str());
}

}  // namespace drydock
