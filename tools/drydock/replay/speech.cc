#include "tools/drydock/replay/speech.h"

#include <algorithm>

namespace drydock {
namespace {

// This fits an MTU of 1,500 behind IPv6 and timestamps.
constexpr size_t kLongestPayload = 1400;

}  // namespace

void Speech::start_at(tcp::Sequence syn) {
  if (first) return;
  first = syn;
  next = syn + 1;
  held.start_at(next);
}

void Speech::add(const tcp::Segment& segment, bool holds) {
  if (segment.sequence - next > kFarthest) return;
  next = std::max(next, segment.end());
  if (segment.has(tcp::kFin) && segment.end() > held.end()) fin = segment.end().previous();
  if (holds && segment.sequence - held.end() <= reach())
    held.place(segment.sequence + segment.has(tcp::kSyn), segment.payload);
}

void Speech::drop_before(tcp::Sequence ack) {
  if (fin) ack = std::min(ack, *fin);
  if (ack <= held.start() || ack > next) return;
  held.consume(std::min(ack, held.end()) - held.start());
  if (ack > held.end()) held.start_at(ack);
  if (fin) held.shrink();
}

tcp::Segment Speech::make_up(tcp::Sequence ack, bool may_finish) const {
  static constexpr std::array<uint8_t, kLongestPayload> kZeros{};
  if (may_finish && !fin && ack == held.end() + 1 && held.ahead().empty())
    return {.sequence = held.end(), .flags = tcp::kFin};
  const tcp::Range gap = held.ahead().first_gap({held.end(), std::min(ack, fin.value_or(ack))});
  const size_t size = std::clamp<int>(gap.end - gap.start, 0, kLongestPayload);
  return {.sequence = gap.start, .payload = soc::Bytes(kZeros).first(size)};
}

tcp::Segment Speech::oldest() const {
  const soc::Bytes bytes = held.bytes().first(std::min(held.bytes().size(), kLongestPayload));
  return {.sequence = held.start(),
          .flags = static_cast<uint8_t>(fin == held.start() + bytes.size() ? tcp::kFin : 0),
          .payload = bytes};
}

}  // namespace drydock
