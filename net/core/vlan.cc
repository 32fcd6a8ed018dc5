// 802.1Q: a device for each VLAN, on top of the one that carries it. They may be stacked.
#include <algorithm>
#include <list>
#include <vector>

#include "kernel/core/entries.h"
#include "linux/if_vlan.h"
#include "net/core/virtual_devices.h"

namespace drydock {
namespace {

struct Vlan {
  net_device* dev;
  net_device* lower;
  __be16 type;
  u16 id;
  std::vector<std::array<u8, ETH_ALEN>> groups;  // Those that `lower` has been asked for.
};

std::list<Vlan> vlans;

Vlan& vlan_of(const net_device* dev) { return *std::ranges::find(vlans, dev, &Vlan::dev); }

Vlan* find(const net_device* lower, __be16 type, u16 id) {
  const auto found = std::ranges::find_if(vlans, [=](const Vlan& each) {
    return each.lower == lower && each.type == type && each.id == id;
  });
  return found == vlans.end() ? nullptr : &*found;
}

netdev_tx_t transmit(sk_buff* skb, net_device* dev) {
  const Vlan& vlan = vlan_of(dev);
  ++dev->stats.tx_packets;
  dev->stats.tx_bytes += skb->len;
  __vlan_hwaccel_put_tag(skb, vlan.type, vlan.id);
  skb->dev = vlan.lower;
  dev_queue_xmit(skb);
  return NETDEV_TX_OK;
}

void share_groups(net_device* dev) {
  Vlan& vlan = vlan_of(dev);
  const auto before = std::exchange(vlan.groups, {});
  for (const netdev_hw_addr& group : entries<&netdev_hw_addr::list>(dev->mc.list)) {
    if (netif_running(dev) && !dev_mc_add(vlan.lower, group.addr))
      std::copy_n(group.addr, ETH_ALEN, vlan.groups.emplace_back().begin());
  }
  for (const auto& group : before) dev_mc_del(vlan.lower, group.data());
}

// Tells a device that filters by VLAN of one that comes or goes.
int update_filter(net_device& lower, __be16 type, u16 id, bool wanted) {
  auto* update =
      wanted ? lower.netdev_ops->ndo_vlan_rx_add_vid : lower.netdev_ops->ndo_vlan_rx_kill_vid;
  const bool filters =
      lower.features & NETIF_F_HW_VLAN_CTAG_FILTER && type == cpu_to_be16(ETH_P_8021Q);
  return filters && update ? update(&lower, type, id) : 0;
}

void forget(net_device* dev) {
  const auto found = std::ranges::find(vlans, dev, &Vlan::dev);
  if (found == vlans.end()) return;
  update_filter(*found->lower, found->type, found->id, false);
  vlans.erase(found);
}

const net_device_ops kOps{.ndo_uninit = forget,
                          .ndo_stop = [](net_device* dev) { return share_groups(dev), 0; },
                          .ndo_start_xmit = transmit,
                          .ndo_set_rx_mode = share_groups};

void follow_lower(net_device& lower, NetdevEvent event) {
  std::vector<net_device*> uppers;
  for (const Vlan& vlan : vlans) {
    if (vlan.lower == &lower) uppers.push_back(vlan.dev);
  }
  for (net_device* upper : uppers) {
    if (event == NetdevEvent::kUnregister) unregister_netdevice(upper);
    if (event != NetdevEvent::kAddressChanged) continue;
    eth_hw_addr_set(upper, lower.dev_addr);
    announce(*upper, event);
  }
}

}  // namespace

void init_vlans() { on_netdev_event(follow_lower); }

int add_vlan(net_device& lower, const char* name, u16 id, u16 type) {
  if (id >= VLAN_VID_MASK) return -ERANGE;
  if (lower.type != ARPHRD_ETHER || lower.features & NETIF_F_VLAN_CHALLENGED) return -EOPNOTSUPP;
  if (find(&lower, cpu_to_be16(type), id)) return -EEXIST;
  if (std::strlen(name) >= IFNAMSIZ) return -ENAMETOOLONG;
  net_device* dev = alloc_netdev(0, name, NET_NAME_UNKNOWN, ether_setup);
  if (!dev) return -ENOMEM;
  dev->netdev_ops = &kOps;
  dev->priv_flags |= IFF_NO_QUEUE;
  dev->needs_free_netdev = true;
  dev->mtu = dev->max_mtu = lower.mtu;
  dev->needed_headroom = lower.needed_headroom + VLAN_HLEN;
  eth_hw_addr_set(dev, lower.dev_addr);
  int error = update_filter(lower, cpu_to_be16(type), id, true);
  if (!error && (error = register_netdevice(dev)))
    update_filter(lower, cpu_to_be16(type), id, false);
  if (error) {
    free_netdev(dev);
  } else {
    vlans.push_back({dev, &lower, cpu_to_be16(type), id});
  }
  return error;
}

bool steer_to_vlan(sk_buff& skb) {
  const Vlan* vlan = find(skb.dev, skb.vlan_proto, skb_vlan_tag_get_id(&skb));
  if (!vlan || !(vlan->dev->flags & IFF_UP)) return false;
  skb.dev = vlan->dev;
  ++skb.dev->stats.rx_packets;
  skb.dev->stats.rx_bytes += skb.len;
  return true;
}

}  // namespace drydock
