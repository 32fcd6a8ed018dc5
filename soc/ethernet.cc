#include "soc/ethernet.h"

#include <libdeflate.h>

#include <algorithm>

namespace drydock::soc {
namespace {

constexpr size_t kPreambleSize = 8;
constexpr size_t kInterFrameGap = 12;

}  // namespace

uint32_t frame_check_sequence(Bytes frame) {
  return libdeflate_crc32(0, frame.data(), frame.size());
}

void Lane::send(Bytes frame, unsigned megabits, EthernetPort& from, EthernetPort* to) {
  const Time per_byte(8000 / megabits);
  const Time arrival =
      std::max(clock_.now(), free_at_) + per_byte * (kPreambleSize + frame.size() + kFcsSize);
  free_at_ = arrival + per_byte * kInterFrameGap;
  frame_ = frame;
  from_ = &from;
  to_ = to;
  arrival_.arm_at(arrival);
}

// Each direction has a copy, in which the host can predict where the calls go.
void Lane::arrive() { is_inbound_ ? deliver<true>() : deliver<false>(); }

template <bool kIsInbound>
[[gnu::noipa]] void Lane::deliver() {
  const Refusal refusal = to_ ? to_->receive(frame_) : "wire: no link";
  if (!observer) [[likely]]
    return from_->sent(refusal);
  observer->arrived(*this, frame_, refusal);
  from_->sent(refusal);
  observer->settled();
}

void Wire::plug(End end, EthernetPort* port) {
  ports_[end] = port;
  for (Lane& each : lanes_) each.cut();
  for (EthernetPort* each : ports_) {
    if (each) each->cable_changed();
  }
}

}  // namespace drydock::soc
