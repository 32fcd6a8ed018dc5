#include "tools/drydock/wire/link.h"

#include <utility>

namespace drydock {
namespace {

using namespace std::chrono_literals;

constexpr size_t kLongestQueue = 1000;
constexpr size_t kMostSpares = 64;
constexpr size_t kMostDelayed = 10'000;
// A few full frames overtake one that is held back for this long.
constexpr soc::Time kReorderingDelay = 500us;

}  // namespace

Link::Link(soc::Clock& clock, soc::Wire& wire, const Impairments& impairments, uint64_t seed,
           CaptureWriter* recording)
    : clock_(clock),
      wire_(wire),
      impairments_(impairments),
      random_(seed),
      recording_(recording),
      release_(clock, [this] { release_due(); }) {
  wire.plug(soc::Wire::kFar, this);
}

// The standard's distributions differ between libraries, and a run has to repeat.
bool Link::happens(double chance) {
  return chance > 0 && static_cast<double>(random_() >> 11) * 0x1p-53 < chance;
}

void Link::impair(Direction direction, Frame frame) {
  if (happens(impairments_.loss)) return;
  // This is the kind of damage that no FCS catches, so it is left to the protocols' checksums.
  if (happens(impairments_.corrupt)) {
    const size_t bit = random_() % (frame.size() * 8);
    frame[bit / 8] ^= 1 << bit % 8;
  }
  const auto put = [&](Frame copy) {
    const soc::Time delay =
        impairments_.delay + (happens(impairments_.reorder) ? kReorderingDelay : 0ns);
    if (delay == 0ns) return pass(direction, std::move(copy));
    if (delayed_.size() == kMostDelayed) return;
    delayed_.emplace(clock_.now() + delay, std::pair(direction, std::move(copy)));
    release_.arm_at(delayed_.begin()->first);
  };
  if (happens(impairments_.duplicate)) put(frame);
  put(std::move(frame));
}

Frame Link::begin_frame(soc::Bytes start) {
  Frame frame;
  if (!spares_.empty()) {
    frame = std::move(spares_.back());
    spares_.pop_back();
  }
  frame.assign(start.data(), start.data() + start.size());
  return frame;
}

void Link::release_due() {
  auto [direction, frame] = std::move(delayed_.extract(delayed_.begin()).mapped());
  if (!delayed_.empty()) release_.arm_at(delayed_.begin()->first);
  pass(direction, std::move(frame));
}

void Link::pass(Direction direction, Frame frame) {
  if (direction == Direction::kOut) return on_frame(frame);
  if (to_board_.size() == kLongestQueue) return;
  pad(frame);
  to_board_.push_back(std::move(frame));
  if (to_board_.size() == 1) wire_.send(soc::Wire::kFar, to_board_.front());
}

void Link::sent(soc::Refusal /*refusal*/) {
  if (recording_) recording_->write(clock_.now(), to_board_.front(), Direction::kIn);
  if (spares_.size() < kMostSpares) spares_.push_back(std::move(to_board_.front()));
  to_board_.pop_front();
  if (!to_board_.empty()) wire_.send(soc::Wire::kFar, to_board_.front());
}

soc::Refusal Link::receive(soc::Bytes frame) {
  if (recording_) recording_->write(clock_.now(), frame, Direction::kOut);
  if (frame.size() < soc::kEthernetHeaderSize) return {};
  if (impairments_ == Impairments()) {
    on_frame(frame);
  } else {
    impair(Direction::kOut, {frame.begin(), frame.end()});
  }
  return {};
}

}  // namespace drydock
