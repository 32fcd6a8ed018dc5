#include "kernel/check/findings.h"
#include "kernel/model/managed.h"
#include "linux/etherdevice.h"
#include "linux/of_net.h"
#include "net/core/packet_steps.h"

namespace drydock {
namespace {

const header_ops kEthernetHeader{eth_header};

const u8* address_in(void* sockaddr) {
  return reinterpret_cast<const u8*>(static_cast<struct sockaddr*>(sockaddr)->sa_data);
}

}  // namespace

void ether_setup(net_device* dev) {
  dev->type = ARPHRD_ETHER;
  dev->flags = IFF_BROADCAST | IFF_MULTICAST;
  dev->header_ops = &kEthernetHeader;
  dev->hard_header_len = ETH_HLEN;
  dev->addr_len = ETH_ALEN;
  dev->mtu = dev->max_mtu = ETH_DATA_LEN;
  dev->min_mtu = ETH_MIN_MTU;
  dev->tx_queue_len = DEFAULT_TX_QUEUE_LEN;
  eth_broadcast_addr(dev->broadcast);
}

net_device* alloc_etherdev_mqs(int priv_size, unsigned tx_queues, unsigned rx_queues) {
  return alloc_netdev_mqs(priv_size, "eth%d", NET_NAME_ENUM, ether_setup, tx_queues, rx_queues);
}

net_device* devm_alloc_etherdev_mqs(device* dev, int priv_size, unsigned tx_queues,
                                    unsigned rx_queues) {
  net_device* made =
      manage_pointer<free_netdev>(dev, alloc_etherdev_mqs(priv_size, tx_queues, rx_queues));
  return IS_ERR(made) ? nullptr : made;
}

int devm_register_netdev(device* owner, net_device* dev) {
  const int error = register_netdev(dev);
  return error ? error : PTR_ERR_OR_ZERO(manage_pointer<unregister_netdev>(owner, dev));
}

__be16 eth_type_trans(sk_buff* skb, net_device* dev) {
  note_step(*skb, PacketStep::kFilled);
  skb->dev = dev;
  skb_reset_mac_header(skb);
  const ethhdr& header = *eth_hdr(skb);
  if (!skb_pull(skb, ETH_HLEN)) [[unlikely]] {
    report(Kind::kSkbMisuse, "eth_type_trans() of a packet of %u bytes; skb_put() comes first",
           skb->len);
  }
  if (is_multicast_ether_addr(header.h_dest)) {
    skb->pkt_type =
        ether_addr_equal(header.h_dest, dev->broadcast) ? PACKET_BROADCAST : PACKET_MULTICAST;
  } else if (!ether_addr_equal(header.h_dest, dev->dev_addr)) {
    skb->pkt_type = PACKET_OTHERHOST;
  }
  if (be16_to_cpu(header.h_proto) >= ETH_P_802_3_MIN) [[likely]]
    return header.h_proto;
  // Novell's raw frames have no LLC header, and start with a value that none could.
  const bool is_raw = skb_headlen(skb) >= 2 && get_unaligned_be16(skb->data) == 0xffff;
  return cpu_to_be16(is_raw ? ETH_P_802_3 : ETH_P_802_2);
}

int eth_header(sk_buff* skb, net_device* dev, unsigned short type, const void* to, const void* from,
               unsigned len) {
  auto& header = *static_cast<ethhdr*>(skb_push(skb, ETH_HLEN));
  header.h_proto = cpu_to_be16(type == ETH_P_802_3 || type == ETH_P_802_2 ? len : type);
  std::memcpy(header.h_source, from ? from : dev->dev_addr, ETH_ALEN);
  if (to) {
    std::memcpy(header.h_dest, to, ETH_ALEN);
  } else if (dev->flags & (IFF_LOOPBACK | IFF_NOARP)) {
    eth_zero_addr(header.h_dest);
  } else {
    return -ETH_HLEN;
  }
  return ETH_HLEN;
}

int eth_validate_addr(net_device* dev) {
  return is_valid_ether_addr(dev->dev_addr) ? 0 : -EADDRNOTAVAIL;
}

int eth_prepare_mac_addr_change(net_device* dev, void* sockaddr) {
  if (netif_running(dev) && !(dev->priv_flags & IFF_LIVE_ADDR_CHANGE)) return -EBUSY;
  return is_valid_ether_addr(address_in(sockaddr)) ? 0 : -EADDRNOTAVAIL;
}

void eth_commit_mac_addr_change(net_device* dev, void* sockaddr) {
  eth_hw_addr_set(dev, address_in(sockaddr));
}

int eth_mac_addr(net_device* dev, void* sockaddr) {
  const int error = eth_prepare_mac_addr_change(dev, sockaddr);
  if (!error) eth_commit_mac_addr_change(dev, sockaddr);
  return error;
}

void eth_random_addr(u8* address) {
  u64_to_ether_addr((get_random_u64() & ~BIT_ULL(40)) | BIT_ULL(41), address);
}

void eth_hw_addr_random(net_device* dev) {
  eth_random_addr(dev->dev_addr_storage);
  dev->addr_assign_type = NET_ADDR_RANDOM;
}

int of_get_mac_address(device_node* node, u8* address) {
  for (const char* name : {"mac-address", "local-mac-address", "address"}) {
    int length = 0;
    const auto* found = static_cast<const u8*>(of_get_property(node, name, &length));
    if (length != ETH_ALEN || !is_valid_ether_addr(found)) continue;
    ether_addr_copy(address, found);
    return 0;
  }
  return -ENODEV;
}

int device_get_mac_address(device* dev, char* address) {
  return of_get_mac_address(dev->of_node, reinterpret_cast<u8*>(address));
}

int device_get_ethdev_address(device* dev, net_device* netdev) {
  return of_get_ethdev_address(dev->of_node, netdev);
}

int of_get_ethdev_address(device_node* node, net_device* dev) {
  return of_get_mac_address(node, dev->dev_addr_storage);
}

}  // namespace drydock
