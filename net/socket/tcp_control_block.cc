#include "net/socket/tcp_control_block.h"

#include <algorithm>
#include <unordered_map>

#include "kernel/mm/memory.h"
#include "kernel/time/time.h"
#include "linux/random.h"
#include "net/inet/snmp.h"

namespace drydock {
namespace {

using Block = std::shared_ptr<TcpControlBlock>;

constexpr size_t kMostConnections = 8192;
constexpr size_t kMostInTimeWait = 2048;
constexpr size_t kMostOpening = 256;  // For each listener.
constexpr size_t kLongestBurst = 15 * PAGE_SIZE;

std::unordered_map<Flow, Block, AddressHash> connections;
std::deque<std::weak_ptr<TcpControlBlock>> lingering;  // The oldest first.

Block find(const Flow& flow) {
  const auto found = connections.find(flow);
  return found == connections.end() ? nullptr : found->second;
}

void abort_now(const Block& block) {
  block->abort();
  block->settle();
}

size_t mss_for(const IpAddress& peer, size_t mtu) {
  const size_t headers = ip_header_size(peer) + tcp::kHeaderSize;
  return std::clamp<size_t>(mtu, headers + 1, U16_MAX) - headers;
}

// A device that gathers gets the payload in pages, as it does from Linux.
bool attach_in_pages(sk_buff& skb, soc::Bytes payload) {
  for (int index = 0; !payload.empty(); ++index) {
    page* piece = alloc_page(GFP_ATOMIC | kGfpKernelsOwn);
    if (!piece) return false;
    const int size = std::min<size_t>(payload.size(), PAGE_SIZE);
    std::memcpy(page_address(piece), payload.data(), size);
    skb_add_rx_frag(&skb, index, piece, 0, size, PAGE_SIZE);
    payload = payload.subspan(size);
  }
  return true;
}

// Without memory the segment is lost, and TCP copes as it does with any loss.
void send_segment(const IpPath& path, const tcp::Segment& segment, size_t size) {
  const soc::Bytes payload = segment.payload;
  const bool gathers = path.dev->features & NETIF_F_SG;
  sk_buff* skb = allocate_ip_packet(path, tcp::kLongestHeader + (gathers ? 0 : payload.size()));
  if (!skb) return;
  skb_put(skb, segment.write_header(skb->data));
  if (!gathers) {
    soc::copy(payload, skb_put(skb, payload.size()));
  } else if (!attach_in_pages(*skb, payload)) {
    return kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
  }
  if (payload.size() > size) {
    skb_shinfo(skb)->gso_size = size;
    skb_shinfo(skb)->gso_segs = DIV_ROUND_UP(payload.size(), size);
    skb_shinfo(skb)->gso_type = path.destination.is_v4() ? SKB_GSO_TCPV4 : SKB_GSO_TCPV6;
  }
  snmp.tcp.out_segments += std::max<u16>(skb_shinfo(skb)->gso_segs, 1);
  snmp.tcp.out_resets += segment.has(tcp::kRst);
  offload_checksum(*skb, path, IPPROTO_TCP, tcp::kChecksumOffset);
  ip_send(skb, path, IPPROTO_TCP);
}

skb_drop_reason check(sk_buff& skb) {
  if (skb.pkt_type != PACKET_HOST || kind_of(destination_of(skb)) != AddressKind::kLocal)
    return SKB_DROP_REASON_NOT_SPECIFIED;
  if (skb_linearize(&skb)) return SKB_DROP_REASON_NOMEM;
  if (skb.len < tcp::kHeaderSize) return SKB_DROP_REASON_PKT_TOO_SMALL;
  return transport_checksum_ok(skb, IPPROTO_TCP) ? SKB_NOT_DROPPED_YET : SKB_DROP_REASON_TCP_CSUM;
}

}  // namespace

PortTable& tcp_ports() {
  static PortTable ports;
  return ports;
}

void tcp_receive(sk_buff* skb) {
  ++snmp.tcp.in_segments;
  const skb_drop_reason reason = check(*skb);
  const auto segment = reason ? std::nullopt : tcp::Segment::parse({skb->data, skb->len});
  if (!segment) {
    ++snmp.tcp.in_errors;
    return kfree_skb_reason(skb, reason ? reason : SKB_DROP_REASON_PKT_TOO_SMALL);
  }
  const Flow flow{{destination_of(*skb), segment->destination_port},
                  {source_of(*skb), segment->source_port}};
  if (const Block block = find(flow); block && !block->yields_to(*segment)) {
    const skb_drop_reason fate = block->receive(*segment);
    block->settle();
    return kfree_skb_reason(skb, fate);
  }

  // RFC 9293 sections 3.10.7.1 and 3.10.7.2
  const std::optional<IpPath> path = path_back(*skb);
  if (!path) return kfree_skb_reason(skb, SKB_DROP_REASON_IP_OUTNOROUTES);
  auto* listener = static_cast<TcpSocket*>(tcp_ports().find(flow.local));
  if (!listener || !listener->backlog_ || segment->has(tcp::kAck)) {
    if (!segment->has(tcp::kRst)) send_segment(*path, segment->reset(), 0);
    return kfree_skb_reason(skb, SKB_DROP_REASON_NO_SOCKET);
  }
  if (!segment->opens() || segment->has(tcp::kFin))
    return kfree_skb_reason(skb, SKB_DROP_REASON_TCP_FLAGS);
  if (listener->opening_.size() == kMostOpening) abort_now(Block(listener->opening_.front()));
  const Block block = listener->acceptable_.size() < listener->backlog_
                          ? TcpControlBlock::create(flow, *path)
                          : nullptr;
  if (!block) return kfree_skb_reason(skb, SKB_DROP_REASON_SOCKET_RCVBUFF);
  ++snmp.tcp.passive_opens;
  block->listener = listener;
  listener->opening_.push_back(block);
  block->accept(*segment);
  block->settle();
  consume_skb(skb);
}

void tcp_error(const PathError& error) {
  const Block block = find(error.flow);
  if (!block) return;
  block->on_path_error({error.sequence}, error.error,
                       mss_for(error.flow.remote.address, error.mtu));
  block->settle();
}

Block TcpControlBlock::create(const Flow& flow, const IpPath& path) {
  if (const Block old = find(flow)) {
    if (old->state() != tcp::State::kTimeWait) return nullptr;
    abort_now(old);
  }
  if (connections.size() == kMostConnections) return nullptr;
  return connections[flow] = std::make_shared<TcpControlBlock>(flow, path);
}

TcpControlBlock::TcpControlBlock(const Flow& ends, const IpPath& path)
    : Connection(*cpu.clock, {get_random_u32()}, mss_for(path.destination, path.dev->mtu)),
      flow(ends),
      ifindex_(path.dev->ifindex) {
  timer_setup(
      this,
      [](timer_list* timer) {
        const Block block = static_cast<TcpControlBlock*>(timer)->shared_from_this();
        block->on_deadline();
        block->settle();
      },
      0);
}

std::optional<IpPath> TcpControlBlock::path() const {
  std::optional<IpPath> found = find_path(flow.remote.address, device_with_index(ifindex_));
  if (found) found->source = flow.local.address;
  return found;
}

void TcpControlBlock::transmit(tcp::Segment& segment, size_t size, bool is_repeat) {
  segment.source_port = flow.local.port;
  segment.destination_port = flow.remote.port;
  snmp.tcp.retransmitted += is_repeat;
  if (const std::optional<IpPath> way = path()) send_segment(*way, segment, size);
}

size_t TcpControlBlock::burst(size_t size) {
  const std::optional<IpPath> way = path();
  const netdev_features_t needed =
      NETIF_F_SG | (flow.remote.address.is_v4() ? NETIF_F_TSO : NETIF_F_TSO6);
  if (!way || (way->dev->features & needed) != needed) return 1;
  return std::max<size_t>(std::min<size_t>(kLongestBurst / size, way->dev->tso_max_segs), 1);
}

void TcpControlBlock::leave_listener() {
  TcpSocket& from = *std::exchange(listener, nullptr);
  const Block self = shared_from_this();
  from.opening_.erase(std::ranges::find(from.opening_, self));
  if (state() == tcp::State::kClosed) return;
  from.acceptable_.push_back(self);
  from.wake();
}

void TcpControlBlock::settle() {
  if (listener && !is_opening()) leave_listener();
  if (state() == tcp::State::kClosed) {
    linux_timer_delete(this);
    if (std::exchange(is_listed_, false)) connections.erase(flow);
  } else if (const Time due = deadline(); due != Time::max()) {
    // A timer that comes too early only looks again, which is cheaper than moving it each time.
    const unsigned long at =
        jiffies + std::max((due + kJiffy - 1ns) / kJiffy - drydock::now() / kJiffy, 0L);
    if (!timer_pending(this) || time_before(at, expires)) mod_timer(this, at);
  }
  if (state() == tcp::State::kTimeWait && !std::exchange(is_lingering_, true)) {
    lingering.push_back(weak_from_this());
    if (lingering.size() > kMostInTimeWait) {
      const Block oldest = lingering.front().lock();
      lingering.pop_front();
      if (oldest) abort_now(oldest);
    }
  }
  if (socket) socket->wake();
}

}  // namespace drydock
