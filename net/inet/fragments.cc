#include "net/inet/fragments.h"

#include <algorithm>
#include <list>
#include <map>

#include "net/ipv4/ipv4.h"

namespace drydock {
namespace {

constexpr size_t kMostDatagrams = 256;
constexpr size_t kMostBytes = 4 << 20;  // Linux's ipfrag_high_thresh.
constexpr unsigned long kIpv4Patience = 30UL * HZ;
constexpr unsigned long kIpv6Patience = 60UL * HZ;

using Key = std::tuple<const net_device*, IpAddress, IpAddress, u32, u8>;

struct Datagram : timer_list {
  Key key;
  std::map<unsigned, sk_buff*> pieces;  // By offset.
  unsigned received = 0;
  std::optional<unsigned> size;

  unsigned end() const {
    return pieces.empty() ? 0 : pieces.rbegin()->first + pieces.rbegin()->second->len;
  }
};

std::list<Datagram> datagrams;  // The oldest first.
size_t bytes_held;

void discard(Datagram& datagram, skb_drop_reason reason) {
  linux_timer_delete(&datagram);
  for (const auto& [offset, skb] : datagram.pieces) {
    bytes_held -= skb->truesize;
    kfree_skb_reason(skb, reason);
  }
  datagrams.remove_if([&](const Datagram& each) { return &each == &datagram; });
}

void expire(timer_list* timer) {
  Datagram& datagram = *static_cast<Datagram*>(timer);
  if (datagram.pieces.contains(0)) complain(*datagram.pieces[0], Complaint::kReassemblyTime);
  discard(datagram, SKB_DROP_REASON_FRAG_REASM_TIMEOUT);
}

// Fragments point to their device.
void forget_device(net_device& dev, NetdevEvent event) {
  const SoftirqsOff softirqs_off;
  for (auto next = datagrams.begin(); event == NetdevEvent::kDown && next != datagrams.end();) {
    Datagram& datagram = *next++;
    if (std::get<const net_device*>(datagram.key) == &dev)
      discard(datagram, SKB_DROP_REASON_DEV_READY);
  }
}

Datagram& datagram_for(const sk_buff& skb, const Fragment& fragment) {
  [[maybe_unused]] static const bool listening = (on_netdev_event(forget_device), true);
  while (bytes_held > kMostBytes) discard(datagrams.front(), SKB_DROP_REASON_NOMEM);
  const Key key{skb.dev, source_of(skb), destination_of(skb), fragment.id, fragment.protocol};
  const auto found = std::ranges::find(datagrams, key, &Datagram::key);
  if (found != datagrams.end()) return *found;
  if (datagrams.size() == kMostDatagrams) discard(datagrams.front(), SKB_DROP_REASON_NOMEM);
  Datagram& made = datagrams.emplace_back(Datagram{{}, key});
  timer_setup(&made, expire, 0);
  mod_timer(&made, jiffies + (is_ipv4(skb) ? kIpv4Patience : kIpv6Patience));
  return made;
}

// A fragment that overlaps another spoils the whole datagram (RFC 5722).
skb_drop_reason check_fit(const Datagram& datagram, const sk_buff& skb, const Fragment& fragment) {
  const unsigned end = fragment.offset + skb.len;
  const unsigned longest = U16_MAX - (is_ipv4(skb) ? sizeof(iphdr) : 0);
  if (!skb.len || end > datagram.size.value_or(longest) ||
      (!fragment.more && (end < datagram.end() || end != datagram.size.value_or(end)))) {
    return SKB_DROP_REASON_IP_INHDR;
  }
  auto before = datagram.pieces.lower_bound(end);
  if (before == datagram.pieces.begin()) return SKB_NOT_DROPPED_YET;
  const auto [start, piece] = *--before;
  if (start + piece->len <= fragment.offset) return SKB_NOT_DROPPED_YET;
  return start <= fragment.offset && end <= start + piece->len ? SKB_DROP_REASON_DUP_FRAG
                                                               : SKB_DROP_REASON_IP_INHDR;
}

sk_buff* join(const Datagram& datagram, u8 protocol) {
  const sk_buff& first = *datagram.pieces.at(0);
  const size_t header_size = ip_header_size(source_of(first));
  sk_buff* whole = netdev_alloc_skb(first.dev, header_size + datagram.received);
  if (!whole) return nullptr;
  whole->protocol = first.protocol;
  whole->pkt_type = first.pkt_type;
  skb_reset_network_header(whole);
  skb_put_data(whole, skb_network_header(&first), header_size);
  for (const auto& [offset, piece] : datagram.pieces)
    skb_copy_bits(piece, 0, skb_put(whole, piece->len), static_cast<int>(piece->len));
  if (is_ipv4(first)) {
    iphdr& ip = *ip_hdr(whole);
    ip.ihl = sizeof(iphdr) / 4;
    ip.tot_len = cpu_to_be16(whole->len);
    ip.frag_off = 0;
    fill_header_checksum(ip);
  } else {
    ipv6_hdr(whole)->payload_len = cpu_to_be16(datagram.received);
    ipv6_hdr(whole)->nexthdr = protocol;
  }
  skb_pull(whole, header_size);
  return whole;
}

}  // namespace

sk_buff* reassemble(sk_buff* skb, const Fragment& fragment) {
  if (fragment.more) pskb_trim(skb, skb->len & ~7U);
  Datagram& datagram = datagram_for(*skb, fragment);
  if (const skb_drop_reason reason = check_fit(datagram, *skb, fragment)) {
    if (reason != SKB_DROP_REASON_DUP_FRAG) discard(datagram, reason);
    kfree_skb_reason(skb, reason);
    return nullptr;
  }
  if (!fragment.more) datagram.size = fragment.offset + skb->len;
  datagram.pieces[fragment.offset] = skb;
  datagram.received += skb->len;
  bytes_held += skb->truesize;
  if (datagram.received != datagram.size) return nullptr;
  sk_buff* whole = join(datagram, fragment.protocol);
  // The fragment that completes a datagram shares its fate.
  if (whole) std::swap(whole->trace_id, skb->trace_id);
  discard(datagram, whole ? SKB_CONSUMED : SKB_DROP_REASON_NOMEM);
  return whole;
}

void fragment(sk_buff* skb, const IpPath& path, unsigned room, unsigned extra,
              const std::function<void(sk_buff*, unsigned, bool)>& send) {
  room &= ~7U;
  skb_drop_reason fate = skb_checksum_help(skb) ? SKB_DROP_REASON_SKB_CSUM : SKB_CONSUMED;
  for (unsigned offset = 0; fate == SKB_CONSUMED && offset < skb->len; offset += room) {
    const unsigned size = std::min(room, skb->len - offset);
    sk_buff* piece = allocate_ip_packet(path, extra + size);
    if (!piece) {
      fate = SKB_DROP_REASON_NOMEM;
      break;
    }
    skb_reserve(piece, static_cast<int>(extra));
    skb_copy_bits(skb, static_cast<int>(offset), skb_put(piece, size), static_cast<int>(size));
    piece->dev = skb->dev;
    piece->protocol = skb->protocol;
    send(piece, offset, offset + size < skb->len);
  }
  kfree_skb_reason(skb, fate);
}

}  // namespace drydock
