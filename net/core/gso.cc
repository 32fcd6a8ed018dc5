#include "net/core/gso.h"

#include <algorithm>

#include "linux/if_vlan.h"
#include "net/tso.h"
#include "soc/frame_layout.h"

namespace drydock {

[[gnu::noinline]] int transmit_in_segments(sk_buff* skb) {
  tso_t tso{};
  const int headers = tso_start(skb, &tso);
  const int end = static_cast<int>(skb->len);
  for (int at = headers; at < end;) {
    const int size = std::min<int>(skb_shinfo(skb)->gso_size, end - at);
    sk_buff* segment =
        netdev_alloc_skb_ip_align(skb->dev, headers + size + skb->dev->needed_tailroom);
    if (!segment) {
      ++skb->dev->core_tx_dropped;
      kfree_skb_reason(skb, SKB_DROP_REASON_SKB_GSO_SEG);
      return NET_XMIT_DROP;
    }
    tso_build_hdr(skb, static_cast<char*>(skb_put(segment, headers)), &tso, size, at + size == end);
    skb_copy_bits(skb, at, skb_put(segment, size), size);
    tso.tcp_seq += size;
    at += size;

    const soc::MutableBytes frame(segment->data, segment->len);
    const soc::FrameLayout layout(frame);
    layout.fill_ip_checksum(frame);
    layout.fill_transport_checksum(frame);
    segment->protocol = skb->protocol;
    skb_set_network_header(segment, skb_network_offset(skb));
    skb_set_transport_header(segment, skb_transport_offset(skb));
    if (skb_vlan_tag_present(skb)) __vlan_hwaccel_put_tag(segment, skb->vlan_proto, skb->vlan_tci);
    dev_queue_xmit(segment);
  }
  consume_skb(skb);
  return NET_XMIT_SUCCESS;
}

}  // namespace drydock
