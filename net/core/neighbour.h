// Maps the next hop's network address to its link address, and holds packets until that is known.
// The states and timers are those of RFC 4861 section 7.3, which Linux uses for ARP as well.
#pragma once

#include <array>
#include <list>
#include <unordered_map>

#include "linux/netdevice.h"

namespace drydock {

// Callers run with soft interrupts off.
class NeighbourTable {
 public:
  // Large enough for IPv6. IPv4 uses the first word.
  using Address = std::array<uint64_t, 2>;
  // Asks who has `target`: of everybody if `link_address` is null, or else of that one host.
  using Solicit = void (*)(net_device& dev, const Address& target, const u8* link_address);

  static constexpr size_t kMostEntries = 1024;

  explicit NeighbourTable(Solicit solicit) : solicit_(solicit) {}

  // Adds the link header and sends on skb->dev, now or when `next_hop` has answered.
  void output(sk_buff* skb, Address next_hop);

  enum class Evidence : uint8_t {
    kHearsay,  // Updates an entry that exists.
    kRequest,  // Also makes one.
    kAnswer,   // Confirms one.
  };
  // A null `link_address` is the one that is known already.
  void learn(net_device& dev, const Address& address, const u8* link_address, Evidence evidence);
  void forget(const net_device& dev);

  size_t size() const { return entries_.size(); }

 private:
  enum class State : uint8_t { kIncomplete, kReachable, kStale, kDelay, kProbe };
  struct Key {
    net_device* dev;
    Address address;
    // Word by word, which unlike memcmp() costs no call for each packet.
    bool operator==(const Key& other) const {
      return dev == other.dev && address[0] == other.address[0] && address[1] == other.address[1];
    }
  };
  struct Hash {
    size_t operator()(const Key& key) const;
  };
  struct Entry : timer_list {
    NeighbourTable* table;
    Key key;
    State state;
    int probes;
    std::array<u8, MAX_ADDR_LEN> link_address;
    sk_buff_head waiting;
  };
  using Entries = std::list<Entry>;

  Entry* find(const Key& key);
  void look_up_and_output(sk_buff* skb, Address next_hop);
  Entry& create(const Key& key);
  void remove(Entry& entry, skb_drop_reason reason);
  void probe(Entry& entry);
  static void expire(timer_list* timer);

  Solicit solicit_;
  unsigned waiting_ = 0;
  Entries entries_;  // The most recently used first.
  std::unordered_map<Key, Entries::iterator, Hash> index_;
};

// Adds the link header for a host whose address is known, and sends on skb->dev.
void send_to_link_address(sk_buff* skb, const u8* link_address);

}  // namespace drydock
