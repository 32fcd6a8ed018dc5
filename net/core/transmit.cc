// From dev_queue_xmit() to ndo_start_xmit(). A packet waits only while the driver has its queue
// stopped, in a first-in, first-out queue of at most tx_queue_len.
#include <algorithm>

#include "kernel/check/findings.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "kernel/core/second_cpu.h"
#include "linux/if_vlan.h"
#include "net/core/core.h"
#include "net/core/gso.h"

namespace drydock {
namespace {

constexpr int kDefaultTimeout = 5 * HZ;
constexpr int kPacketsInOneTurn = 64;

LIST_HEAD(woken_queues);

bool is_active(const net_device& dev) {
  return netif_running(&dev) && dev.flags & IFF_UP && netif_carrier_ok(&dev);
}

// Stopped by the driver, frozen by netif_tx_lock(), or in use further down the stack.
bool is_blocked(const netdev_queue& queue) {
  return queue.state || spin_is_locked(&queue._xmit_lock);
}

int drop(sk_buff* skb, skb_drop_reason reason) {
  ++skb->dev->core_tx_dropped;
  kfree_skb_reason(skb, reason);
  return NET_XMIT_DROP;
}

bool insert_vlan_tag(sk_buff& skb) {
  if (skb_cow_head(&skb, VLAN_HLEN)) return false;
  auto* header = static_cast<vlan_ethhdr*>(skb_push(&skb, VLAN_HLEN));
  std::memmove(header, skb.data + VLAN_HLEN, 2 * size_t{ETH_ALEN});
  header->h_vlan_proto = skb.protocol = skb.vlan_proto;
  header->h_vlan_TCI = cpu_to_be16(skb.vlan_tci);
  skb_reset_mac_header(&skb);
  __vlan_hwaccel_clear_tag(&skb);
  return true;
}

bool can_checksum(netdev_features_t features, __be16 protocol) {
  return features & NETIF_F_HW_CSUM ||
         (protocol == cpu_to_be16(ETH_P_IP) && features & NETIF_F_IP_CSUM) ||
         (protocol == cpu_to_be16(ETH_P_IPV6) && features & NETIF_F_IPV6_CSUM);
}

// Does in software whatever the packet asks for and the device cannot do, but for segmenting it.
[[gnu::noinline]] skb_drop_reason fit_to_device(sk_buff& skb) {
  netdev_features_t features = skb.dev->features;
  if (skb_vlan_tag_present(&skb) &&
      !(features & NETIF_F_HW_VLAN_CTAG_TX && skb.vlan_proto == cpu_to_be16(ETH_P_8021Q))) {
    if (!insert_vlan_tag(skb)) return SKB_DROP_REASON_NOMEM;
    features &= skb.dev->vlan_features;
  }
  if (skb_is_gso(&skb) &&
      !(features & (skb_shinfo(&skb)->gso_type & SKB_GSO_TCPV6 ? NETIF_F_TSO6 : NETIF_F_TSO))) {
    return SKB_DROP_REASON_SKB_GSO_SEG;
  }
  if (skb_is_nonlinear(&skb) && !(features & NETIF_F_SG) && skb_linearize(&skb))
    return SKB_DROP_REASON_NOMEM;
  if (skb.ip_summed == CHECKSUM_PARTIAL && !can_checksum(features, skb.protocol) &&
      skb_checksum_help(&skb)) {
    return SKB_DROP_REASON_SKB_CSUM;
  }
  return SKB_NOT_DROPPED_YET;
}

void schedule_queue(netdev_queue& queue) {
  if (skb_queue_empty(&queue.waiting) || !list_empty(&queue.wake_node)) return;
  list_add_tail(&queue.wake_node, &woken_queues);
  raise_softirq(NET_TX_SOFTIRQ);
}

// A packet that the driver turns down goes back to the front.
void hand_to_driver(netdev_queue& queue, sk_buff* skb) {
  spin_lock(&queue._xmit_lock);
  auto* const start_xmit = queue.dev->netdev_ops->ndo_start_xmit;
  notify(event::PacketTransmitting{skb, reinterpret_cast<const void*>(start_xmit)});
  const netdev_tx_t result = start_xmit(skb, queue.dev);
  spin_unlock(&queue._xmit_lock);
  if (result == NETDEV_TX_BUSY) [[unlikely]] {
    __skb_queue_head(&queue.waiting, skb);
  } else {
    queue.trans_start = jiffies;
  }
}

[[gnu::noinline]] void send_waiting(netdev_queue& queue) {
  for (int i = 0; i < kPacketsInOneTurn && !skb_queue_empty(&queue.waiting) && !is_blocked(queue);
       ++i) {
    hand_to_driver(queue, __skb_dequeue(&queue.waiting));
  }
  if (!queue.state) schedule_queue(queue);
}

void run_woken_queues() {
  LIST_HEAD(due);
  list_splice_init(&woken_queues, &due);
  while (!list_empty(&due)) {
    netdev_queue& queue = entry_of<&netdev_queue::wake_node>(due.next);
    list_del_init(&queue.wake_node);
    send_waiting(queue);
  }
}

netdev_queue& select_queue(sk_buff& skb) {
  net_device& dev = *skb.dev;
  u16 index = 0;
  if (dev.real_num_tx_queues > 1) {
    auto* select =
        dev.netdev_ops->ndo_select_queue ? dev.netdev_ops->ndo_select_queue : netdev_pick_tx;
    index = select(&dev, &skb, nullptr);
  }
  skb.queue_mapping = index < dev.real_num_tx_queues ? index : 0;
  return dev._tx[skb.queue_mapping];
}

void check_for_timeout(timer_list* timer) {
  net_device& dev = *container_of(timer, net_device, watchdog_timer);
  for (const netdev_queue& queue : tx_queues(dev)) {
    if (!netif_device_present(&dev) || !netif_tx_queue_stopped(&queue) ||
        !time_after(jiffies, queue.trans_start + dev.watchdog_timeo)) {
      continue;
    }
    const auto index = static_cast<unsigned>(&queue - dev._tx);
    netdev_crit(&dev, "NETDEV WATCHDOG: transmit queue %u timed out\n", index);
    netif_tx_lock(&dev);
    dev.netdev_ops->ndo_tx_timeout(&dev, index);
    netif_tx_unlock(&dev);
    break;
  }
  if (is_active(dev)) mod_timer(timer, jiffies + dev.watchdog_timeo);
}

}  // namespace

void init_transmit() { open_softirq(NET_TX_SOFTIRQ, run_woken_queues); }

void init_tx_queues(net_device& dev) {
  for (netdev_queue& queue : tx_queues(dev)) {
    queue.dev = &dev;
    spin_lock_init(&queue._xmit_lock);
    skb_queue_head_init(&queue.waiting);
    INIT_LIST_HEAD(&queue.wake_node);
  }
  timer_setup(&dev.watchdog_timer, check_for_timeout, 0);
}

void start_tx_watchdog(net_device& dev) {
  if (!is_active(dev) || !dev.netdev_ops->ndo_tx_timeout) return;
  if (dev.watchdog_timeo <= 0) dev.watchdog_timeo = kDefaultTimeout;
  for (netdev_queue& queue : tx_queues(dev)) queue.trans_start = jiffies;
  mod_timer(&dev.watchdog_timer, jiffies + dev.watchdog_timeo);
}

void deactivate_tx(net_device& dev) {
  const SoftirqsOff softirqs_off;
  linux_timer_delete(&dev.watchdog_timer);
  for (netdev_queue& queue : tx_queues(dev)) {
    list_del_init(&queue.wake_node);
    skb_queue_purge(&queue.waiting);
  }
}

[[gnu::flatten]] int dev_queue_xmit(sk_buff* skb) {
  spend();
  const SoftirqsOff softirqs_off;
  const net_device& dev = *skb->dev;
  skb_reset_mac_header(skb);
  note_step(*skb, PacketStep::kQueued);
  if (!is_active(dev)) [[unlikely]] {
    drop(skb, SKB_DROP_REASON_DEV_READY);
    return dev.priv_flags & IFF_NO_QUEUE ? -ENETDOWN : NET_XMIT_CN;
  }
  if (skb->ip_summed == CHECKSUM_PARTIAL || skb_is_nonlinear(skb) || skb_vlan_tag_present(skb) ||
      skb_is_gso(skb)) {
    if (const skb_drop_reason reason = fit_to_device(*skb))
      return reason == SKB_DROP_REASON_SKB_GSO_SEG ? transmit_in_segments(skb) : drop(skb, reason);
  }
  netdev_queue& queue = select_queue(*skb);
  if (skb_queue_empty(&queue.waiting) && !is_blocked(queue)) [[likely]] {
    hand_to_driver(queue, skb);
  } else if (skb_queue_len(&queue.waiting) < dev.tx_queue_len && !(dev.priv_flags & IFF_NO_QUEUE)) {
    __skb_queue_tail(&queue.waiting, skb);
  } else {
    return drop(skb, SKB_DROP_REASON_QDISC_DROP);
  }
  if (!skb_queue_empty(&queue.waiting)) send_waiting(queue);
  return NET_XMIT_SUCCESS;
}

// A reply leaves by the queue that its request came in on, which keeps each flow in order.
u16 netdev_pick_tx(net_device* dev, sk_buff* skb, net_device* /*sb_dev*/) {
  return skb->queue_mapping ? (skb->queue_mapping - 1) % dev->real_num_tx_queues : 0;
}

void netif_tx_stop_queue(netdev_queue* queue) {
  notify(event::Interruptible{});
  set_bit(__QUEUE_STATE_DRV_XOFF, &queue->state);
  notify(event::QueueStopped{queue});
}

void netif_tx_wake_queue(netdev_queue* queue) {
  spend();
  netif_tx_start_queue(queue);
  schedule_queue(*queue);
}

void netif_tx_stop_all_queues(net_device* dev) {
  for (netdev_queue& queue : tx_queues(*dev)) netif_tx_stop_queue(&queue);
}

void netif_tx_start_all_queues(net_device* dev) {
  for (netdev_queue& queue : tx_queues(*dev)) netif_tx_start_queue(&queue);
}

void netif_tx_wake_all_queues(net_device* dev) {
  for (netdev_queue& queue : tx_queues(*dev)) netif_tx_wake_queue(&queue);
}

void netif_tx_disable(net_device* dev) {
  netif_tx_lock_bh(dev);
  netif_tx_stop_all_queues(dev);
  netif_tx_unlock_bh(dev);
}

void netif_tx_lock(net_device* dev) {
  preempt_disable();
  for (netdev_queue& queue : tx_queues(*dev)) {
    if (!wait_for_other_cpu([&queue] { return !test_bit(__QUEUE_STATE_FROZEN, &queue.state); }))
      report_fatal(Kind::kHang, "takes the transmit lock, which it holds");
    set_bit(__QUEUE_STATE_FROZEN, &queue.state);
    spin_lock(&queue._xmit_lock);
    spin_unlock(&queue._xmit_lock);
  }
}

void netif_tx_unlock(net_device* dev) {
  for (netdev_queue& queue : tx_queues(*dev)) {
    clear_bit(__QUEUE_STATE_FROZEN, &queue.state);
    schedule_queue(queue);
  }
  preempt_enable();
}

void netif_tx_lock_bh(net_device* dev) {
  local_bh_disable();
  netif_tx_lock(dev);
}

void netif_tx_unlock_bh(net_device* dev) {
  netif_tx_unlock(dev);
  local_bh_enable();
}

}  // namespace drydock
