#include "net/tcp/receiver.h"

#include <algorithm>

namespace drydock::tcp {
namespace {

constexpr size_t kMostSackBlocks = 3;  // As many as fit beside timestamps.
// Beyond this for all connections, only one whose reader keeps up gets more.
constexpr size_t kMostMemory = 8 << 20;

}  // namespace

void Receiver::start_at(Sequence first) {
  stream_.start_at(first);
  edge_ = first + UINT16_MAX;
}

void Receiver::consume(size_t count) {
  stream_.consume(count);
  if (is_finished()) stream_.shrink();
}

Sequence Receiver::possible_edge(uint8_t shift) const {
  return std::min(stream_.start() + kCapacity, next() + (size_t{UINT16_MAX} << shift));
}

bool Receiver::has_news(size_t mss) const {
  const int offered = edge() - next();
  return !is_finished() && possible_edge(scale) - next() >= std::max<int>(2 * offered, mss);
}

skb_drop_reason Receiver::take(const Segment& segment) {
  const Sequence start = segment.sequence + segment.has(kSyn);
  if (is_finished() || segment.end() <= next()) return SKB_DROP_REASON_TCP_OLD_DATA;
  const size_t fits = std::max(fin_.value_or(edge()) - start, 0);
  const soc::Bytes payload = segment.payload.first(std::min(segment.payload.size(), fits));
  if (!segment.payload.empty() && start + payload.size() <= next())
    return SKB_DROP_REASON_TCP_ZEROWINDOW;
  if (Stream::total_memory > kMostMemory && (start > next() || !bytes().empty()))
    return SKB_DROP_REASON_PROTO_MEM;
  if (!stream_.place(start, payload)) return SKB_DROP_REASON_TCP_OFO_DROP;
  latest_ = start;
  const Sequence end = start + segment.payload.size();
  const Sequence held = has_gaps() ? stream_.ahead().ranges().back().end : stream_.end();
  if (segment.has(kFin) && payload.size() == segment.payload.size() && end >= held) fin_ = end;
  return SKB_CONSUMED;
}

size_t Receiver::sack_count() const {
  return uses_sack ? std::min(stream_.ahead().ranges().size(), kMostSackBlocks) : 0;
}

size_t Receiver::sack_size() const { return sack_count() ? 4 + 8 * sack_count() : 0; }

void Receiver::describe(Segment& segment, size_t mss) {
  const uint8_t shift = segment.has(kSyn) ? 0 : scale;
  // The window opens by whole segments or not at all (RFC 9293 section 3.8.6.2.2).
  if (possible_edge(shift) >= edge() + mss) edge_ = possible_edge(shift);
  segment.flags |= kAck;
  segment.ack = next();
  segment.window = std::min((edge() - next()) >> shift, UINT16_MAX);

  // The block with the latest segment goes first (RFC 2018 section 4).
  const std::vector<Range>& ranges = stream_.ahead().ranges();
  const size_t latest =
      std::ranges::find_if(ranges, [this](Range r) { return r.end > latest_; }) - ranges.begin();
  for (size_t i = 0; i < sack_count(); ++i)
    segment.sacks[segment.sack_count++] = ranges[(latest + ranges.size() - i) % ranges.size()];
}

}  // namespace drydock::tcp
