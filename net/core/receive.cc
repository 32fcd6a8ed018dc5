// From a driver to the protocols, at once or by way of netif_rx()'s backlog.
#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "linux/if_vlan.h"
#include "net/core/core.h"
#include "net/core/napi.h"
#include "net/core/virtual_devices.h"

namespace drydock {
namespace {

constexpr unsigned kLongestBacklog = 1000;

LIST_HEAD(taps);  // Those of ETH_P_ALL.
std::array<list_head, 16> protocols;
sk_buff_head backlog;
napi_struct backlog_napi;

list_head& handlers_for(__be16 type) { return protocols[be16_to_cpu(type) % protocols.size()]; }

void observe(sk_buff& skb) {
  notify(event::PacketReceived{&skb});
  if (frame_observer && !skb.trace_id) skb.trace_id = frame_observer->received(skb);
}

int drop(sk_buff* skb, skb_drop_reason reason) {
  ++skb->dev->core_rx_dropped;
  kfree_skb_reason(skb, reason);
  return NET_RX_DROP;
}

// Moves a tag from the frame into the sk_buff, as hardware that accelerates VLANs would have.
[[gnu::noinline]] bool take_vlan_tag(sk_buff& skb) {
  if (!pskb_may_pull(&skb, VLAN_HLEN + ETH_TLEN) || skb_cow_head(&skb, 0)) return false;
  const vlan_hdr tag = *reinterpret_cast<vlan_hdr*>(skb.data);
  __vlan_hwaccel_put_tag(&skb, skb.protocol, be16_to_cpu(tag.h_vlan_TCI));
  std::memmove(skb_mac_header(&skb) + VLAN_HLEN, skb_mac_header(&skb), 2 * size_t{ETH_ALEN});
  skb.mac_header += VLAN_HLEN;
  skb_pull(&skb, VLAN_HLEN);
  if (skb.ip_summed == CHECKSUM_COMPLETE) skb.ip_summed = CHECKSUM_NONE;
  const bool is_length = be16_to_cpu(tag.h_vlan_encapsulated_proto) < ETH_P_802_3_MIN;
  skb.protocol = is_length ? cpu_to_be16(ETH_P_802_2) : tag.h_vlan_encapsulated_proto;
  return true;
}

// Every handler but the last is given a reference of its own.
class Delivery {
 public:
  explicit Delivery(sk_buff* skb) : skb_(skb) {}

  void offer(list_head& handlers, __be16 type) {
    for (packet_type& handler : entries<&packet_type::list>(handlers)) {
      if (handler.type != type || (handler.dev && handler.dev != skb_->dev)) continue;
      flush();
      waiting_ = &handler;
    }
  }
  void flush() {
    if (waiting_) [[unlikely]]
      call(skb_get(skb_));
  }
  int finish() { return waiting_ ? call(skb_) : drop(skb_, SKB_DROP_REASON_UNHANDLED_PROTO); }

 private:
  int call(sk_buff* skb) {
    packet_type* handler = std::exchange(waiting_, nullptr);
    return handler->func(skb, skb->dev, handler, skb->dev);
  }

  sk_buff* skb_;
  packet_type* waiting_ = nullptr;
};

int deliver(sk_buff* skb) {
  while (eth_type_vlan(skb->protocol) || skb_vlan_tag_present(skb)) [[unlikely]] {
    skb = skb_share_check(skb, GFP_ATOMIC);
    if (!skb) return NET_RX_DROP;
    if (!skb_vlan_tag_present(skb) && !take_vlan_tag(*skb))
      return drop(skb, SKB_DROP_REASON_HDR_TRUNC);
    // VLAN 0 only carries a priority. Any other without a device is a network that we are not on.
    if (!steer_to_vlan(*skb) && skb_vlan_tag_get_id(skb)) {
      skb->pkt_type = PACKET_OTHERHOST;
      break;
    }
    __vlan_hwaccel_clear_tag(skb);
  }
  skb_reset_network_header(skb);
  skb_reset_transport_header(skb);
  note_step(*skb, PacketStep::kNetwork);
  Delivery delivery(skb);
  if (!list_empty(&taps)) [[unlikely]]
    delivery.offer(taps, cpu_to_be16(ETH_P_ALL));
  delivery.offer(handlers_for(skb->protocol), skb->protocol);
  return delivery.finish();
}

int poll_backlog(napi_struct* napi, int budget) {
  for (int done = 0; done < budget; ++done) {
    sk_buff* skb = __skb_dequeue(&backlog);
    if (!skb) {
      napi_complete_done(napi, done);
      return done;
    }
    deliver(skb);
  }
  return budget;
}

}  // namespace

void init_receive() {
  for (list_head& each : protocols) INIT_LIST_HEAD(&each);
  skb_queue_head_init(&backlog);
  backlog_napi = {.poll_list = LIST_HEAD_INIT(backlog_napi.poll_list),
                  .weight = NAPI_POLL_WEIGHT,
                  .poll = poll_backlog};
  open_softirq(NET_RX_SOFTIRQ, poll_scheduled_devices);
}

[[gnu::noinline]] int netif_rx(sk_buff* skb) {
  const SoftirqsOff softirqs_off;
  observe(*skb);
  if (!netif_running(skb->dev)) return drop(skb, SKB_DROP_REASON_DEV_READY);
  if (skb_queue_len(&backlog) > kLongestBacklog) return drop(skb, SKB_DROP_REASON_CPU_BACKLOG);
  __skb_queue_tail(&backlog, skb);
  napi_schedule(&backlog_napi);
  return NET_RX_SUCCESS;
}

int netif_receive_skb(sk_buff* skb) {
  spend();
  if (cpu.is_second) [[unlikely]]
    return netif_rx(skb);
  const SoftirqsOff softirqs_off;
  observe(*skb);
  return deliver(skb);
}

[[gnu::flatten]] gro_result_t napi_gro_receive(napi_struct* /*napi*/, sk_buff* skb) {
  netif_receive_skb(skb);
  return GRO_NORMAL;
}

void flush_backlog(const net_device& dev) {
  const IrqsOff irqs_off;
  sk_buff* skb = nullptr;
  sk_buff* ahead = nullptr;
  skb_queue_walk_safe(&backlog, skb, ahead) {
    if (skb->dev != &dev) continue;
    __skb_unlink(skb, &backlog);
    kfree_skb_reason(skb, SKB_DROP_REASON_DEV_READY);
  }
}

void dev_add_pack(packet_type* type) {
  list_add(&type->list, type->type == cpu_to_be16(ETH_P_ALL) ? &taps : &handlers_for(type->type));
}

void dev_remove_pack(packet_type* type) {
  might_sleep();
  list_del(&type->list);
}

}  // namespace drydock
