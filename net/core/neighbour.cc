#include "net/core/neighbour.h"

#include <algorithm>

#include "linux/random.h"
#include "net/core/packet_steps.h"

namespace drydock {
namespace {

// Linux's defaults.
constexpr unsigned long kRetransmitTime = HZ;
constexpr unsigned long kDelayBeforeProbe = 5UL * HZ;
constexpr unsigned long kBaseReachableTime = 30UL * HZ;
constexpr int kMostProbes = 3;
// More than arrive at line rate while a driver that coalesces interrupts gets round to an answer.
constexpr unsigned kMostWaitingForOne = 512;
constexpr unsigned kMostWaitingForAll = 2048;

}  // namespace

void send_to_link_address(sk_buff* skb, const u8* link_address) {
  note_step(*skb, PacketStep::kFromNetwork);
  net_device* dev = skb->dev;
  if (dev->header_ops)
    dev->header_ops->create(skb, dev, be16_to_cpu(skb->protocol), link_address, nullptr, skb->len);
  dev_queue_xmit(skb);
}

size_t NeighbourTable::Hash::operator()(const Key& key) const {
  size_t hash = key.dev->ifindex;
  for (const u64 word : key.address) hash = (hash ^ word) * 0x9e37'79b9'7f4a'7c15;
  return hash;
}

NeighbourTable::Entry* NeighbourTable::find(const Key& key) {
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return &entries_.front();
}

NeighbourTable::Entry& NeighbourTable::create(const Key& key) {
  if (entries_.size() == kMostEntries) remove(entries_.back(), SKB_DROP_REASON_NEIGH_DEAD);
  Entry& entry = entries_.emplace_front(Entry{{}, this, key, State::kIncomplete});
  timer_setup(&entry, expire, 0);
  skb_queue_head_init(&entry.waiting);
  index_.emplace(key, entries_.begin());
  return entry;
}

void NeighbourTable::remove(Entry& entry, skb_drop_reason reason) {
  linux_timer_delete(&entry);
  waiting_ -= skb_queue_len(&entry.waiting);
  skb_queue_purge_reason(&entry.waiting, reason);
  entries_.erase(index_.extract(entry.key).mapped());
}

void NeighbourTable::probe(Entry& entry) {
  if (entry.probes++ == kMostProbes) return remove(entry, SKB_DROP_REASON_NEIGH_FAILED);
  mod_timer(&entry, jiffies + kRetransmitTime);
  solicit_(*entry.key.dev, entry.key.address,
           entry.state == State::kProbe ? entry.link_address.data() : nullptr);
}

void NeighbourTable::expire(timer_list* timer) {
  Entry& entry = *static_cast<Entry*>(timer);
  if (entry.state == State::kReachable) {
    entry.state = State::kStale;
    return;
  }
  if (entry.state == State::kDelay) entry.state = State::kProbe;
  entry.table->probe(entry);
}

void NeighbourTable::output(sk_buff* skb, Address next_hop) {
  const Entry* latest = entries_.empty() ? nullptr : &entries_.front();
  if (latest && latest->key == Key{skb->dev, next_hop} && latest->state != State::kIncomplete &&
      latest->state != State::kStale) [[likely]]
    return send_to_link_address(skb, latest->link_address.data());
  look_up_and_output(skb, next_hop);
}

[[gnu::noinline]] void NeighbourTable::look_up_and_output(sk_buff* skb, Address next_hop) {
  const Key key{skb->dev, next_hop};
  Entry* known = find(key);
  Entry& entry = known ? *known : create(key);
  if (entry.state == State::kIncomplete) {
    __skb_queue_tail(&entry.waiting, skb);
    if (++waiting_ > kMostWaitingForAll || skb_queue_len(&entry.waiting) > kMostWaitingForOne) {
      --waiting_;
      kfree_skb_reason(__skb_dequeue(&entry.waiting), SKB_DROP_REASON_NEIGH_QUEUEFULL);
    }
    if (!known) probe(entry);
    return;
  }
  if (entry.state == State::kStale) {
    entry.state = State::kDelay;
    entry.probes = 0;
    mod_timer(&entry, jiffies + kDelayBeforeProbe);
  }
  send_to_link_address(skb, entry.link_address.data());
}

void NeighbourTable::learn(net_device& dev, const Address& address, const u8* link_address,
                           Evidence evidence) {
  Entry* entry = find({&dev, address});
  if (!entry && evidence != Evidence::kRequest) return;
  if (!link_address && (!entry || entry->state == State::kIncomplete)) return;
  if (!entry) entry = &create({&dev, address});
  if (!link_address) link_address = entry->link_address.data();
  const bool is_news =
      entry->state == State::kIncomplete ||
      !std::equal(link_address, link_address + dev.addr_len, entry->link_address.begin());
  if (is_news) std::copy_n(link_address, dev.addr_len, entry->link_address.begin());
  if (evidence == Evidence::kAnswer) {
    entry->state = State::kReachable;
    mod_timer(entry, jiffies + kBaseReachableTime / 2 + get_random_u32_below(kBaseReachableTime));
  } else if (is_news) {
    entry->state = State::kStale;
    linux_timer_delete(entry);
  }
  waiting_ -= skb_queue_len(&entry->waiting);
  while (sk_buff* skb = __skb_dequeue(&entry->waiting)) output(skb, address);
}

void NeighbourTable::forget(const net_device& dev) {
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry& entry = *next++;
    if (entry.key.dev == &dev) remove(entry, SKB_DROP_REASON_NEIGH_DEAD);
  }
}

}  // namespace drydock
