#include "net/socket/packet.h"

#include "linux/if_vlan.h"

namespace drydock {

PacketSocket::PacketSocket(__be16 protocol) : packet_type{.type = protocol} {
  func = [](sk_buff* skb, net_device* from, packet_type* handler, net_device* /*orig_dev*/) {
    PacketSocket& socket = *static_cast<PacketSocket*>(handler);
    const auto index = static_cast<u16>(from->ifindex);
    const bool taken = (!socket.ends_.local.port || socket.ends_.local.port == index) &&
                       socket.enqueue(*skb, skb_mac_offset(skb), {{}, index});
    kfree_skb_reason(skb, taken ? SKB_CONSUMED : SKB_DROP_REASON_UNHANDLED_PROTO);
    return NET_RX_SUCCESS;
  };
  dev_add_pack(this);
}

int PacketSocket::bind(const Endpoint& local) {
  if (local.port && !device_with_index(local.port)) return -ENODEV;
  ends_.local = local;
  return 0;
}

long PacketSocket::send(soc::Bytes bytes, const Endpoint* to, long /*timeout*/) {
  net_device* device = device_with_index((to ? *to : ends_.local).port);
  if (!device) return -ENXIO;
  if (!(device->flags & IFF_UP)) return -ENETDOWN;
  if (bytes.size() < ETH_HLEN) return -EINVAL;
  const auto protocol = soc::load<ethhdr>(bytes.data()).h_proto;
  if (bytes.size() > device->mtu + ETH_HLEN + (eth_type_vlan(protocol) ? VLAN_HLEN : 0))
    return -EMSGSIZE;
  sk_buff* skb = netdev_alloc_skb_ip_align(device, bytes.size() + device->needed_tailroom);
  if (!skb) return -ENOBUFS;
  skb_put_data(skb, bytes.data(), bytes.size());
  skb_set_network_header(skb, ETH_HLEN);
  skb->protocol = protocol;
  return dev_queue_xmit(skb) == NET_XMIT_DROP ? -ENOBUFS : std::ssize(bytes);
}

}  // namespace drydock
