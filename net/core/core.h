// What the parts of the network core share, and what it offers to protocols and tools.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "kernel/core/cpu.h"
#include "linux/rtnetlink.h"
#include "net/core/packet_steps.h"

namespace drydock {

void init_network();
void init_skbs();
void init_transmit();
void init_receive();
void init_netdevs();

class RtnlLock {
 public:
  RtnlLock() { rtnl_lock(); }
  RtnlLock(const RtnlLock&) = delete;
  RtnlLock& operator=(const RtnlLock&) = delete;
  ~RtnlLock() { rtnl_unlock(); }
};

namespace event {
struct QueueStopped {
  const netdev_queue* queue;
};
}  // namespace event

enum class NetdevEvent : uint8_t { kUp, kDown, kAddressChanged, kUnregister };
// Listeners run with the RTNL lock held.
void on_netdev_event(void (*listener)(net_device&, NetdevEvent));
void announce(net_device& dev, NetdevEvent event);

inline std::span<netdev_queue> tx_queues(const net_device& dev) {
  return {dev._tx, dev.num_tx_queues};
}
void init_tx_queues(net_device& dev);
void start_tx_watchdog(net_device& dev);
// Drops what is waiting to be sent, and stops the watchdog.
void deactivate_tx(net_device& dev);
// Drops what this device has received and the stack has not yet looked at.
void flush_backlog(const net_device& dev);

// Page pools, as sk_buffs and XDP queues see them.
bool is_page_pool_page(const page& page);
void hold_page_pool(struct page_pool& pool);

// Is told how each received frame ends.
class FrameObserver {
 public:
  virtual ~FrameObserver() = default;
  // A driver has handed this to the stack. Returns a number for it, or 0 to hear no more.
  virtual u32 received(const sk_buff& skb) = 0;
  // `reason` is SKB_CONSUMED if it was delivered.
  virtual void ended(u32 id, skb_drop_reason reason) = 0;
};

inline FrameObserver* frame_observer;

// Settles a received frame's fate. Freeing it does this too.
inline void note_fate(sk_buff& skb, skb_drop_reason reason) {
  if (skb.trace_id && frame_observer) frame_observer->ended(std::exchange(skb.trace_id, 0), reason);
}

// Such as "NO_SOCKET".
std::string_view drop_reason_name(skb_drop_reason reason);

}  // namespace drydock
