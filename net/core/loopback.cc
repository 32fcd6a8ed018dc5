// The device `lo`, which receives whatever it sends.
#include "linux/etherdevice.h"
#include "net/core/virtual_devices.h"

namespace drydock {
namespace {

net_device* loopback;

netdev_tx_t transmit(sk_buff* skb, net_device* dev) {
  net_device_stats& stats = dev->stats;
  stats.rx_packets = ++stats.tx_packets;
  stats.rx_bytes = stats.tx_bytes += skb->len;
  skb->protocol = eth_type_trans(skb, dev);
  netif_rx(skb);
  return NETDEV_TX_OK;
}

const net_device_ops kOps{.ndo_start_xmit = transmit};

void set_up(net_device* dev) {
  ether_setup(dev);
  dev->type = ARPHRD_LOOPBACK;
  dev->flags = IFF_LOOPBACK;
  dev->mtu = dev->max_mtu = 64 << 10;
  dev->features = NETIF_F_HW_CSUM | NETIF_F_LOOPBACK;
  dev->netdev_ops = &kOps;
  eth_zero_addr(dev->broadcast);
}

}  // namespace

void init_loopback() {
  const RtnlLock lock;
  loopback = alloc_netdev(0, "lo", NET_NAME_UNKNOWN, set_up);
  BUG_ON(!loopback || register_netdevice(loopback) || dev_open(loopback, nullptr));
}

net_device& loopback_device() { return *loopback; }

}  // namespace drydock
