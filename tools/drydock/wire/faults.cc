#include "tools/drydock/wire/faults.h"

namespace drydock {
namespace {

// A few full frames overtake one that is held back for this long.
constexpr std::chrono::microseconds kReorderingDelay{500};

}  // namespace

Faults::Faults(soc::Clock& clock, const Impairments& impairments, uint64_t seed, Arrive arrive)
    : clock_(clock),
      impairments_(impairments),
      random_(seed),
      arrive_(std::move(arrive)),
      release_(clock, [this] { release_due(); }) {}

// The standard's distributions differ between libraries, and a run has to repeat.
bool Faults::happens(double chance) {
  return static_cast<double>(random_() >> 11) * 0x1p-53 < chance;
}

bool Faults::pass(NumberedFrame frame) {
  if (is_full() || happens(impairments_.loss)) return false;
  // This is the kind of damage that no FCS catches, so it is left to the protocols' checksums.
  if (happens(impairments_.corrupt)) {
    const size_t bit = random_() % (frame.bytes.size() * 8);
    frame.bytes[bit / 8] ^= 1 << bit % 8;
  }
  Frame again = happens(impairments_.duplicate) ? frame.bytes : Frame();
  delay(std::move(frame));
  if (!again.empty()) delay({std::move(again)});
  return true;
}

void Faults::delay(NumberedFrame frame) {
  soc::Time span = impairments_.delay;
  if (happens(impairments_.reorder)) span += kReorderingDelay;
  if (span == soc::Time::zero()) return arrive_(std::move(frame));
  delayed_.emplace(clock_.now() + span, std::move(frame));
  release_.arm_at(delayed_.begin()->first);
}

void Faults::release_due() {
  NumberedFrame frame = std::move(delayed_.extract(delayed_.begin()).mapped());
  if (!delayed_.empty()) release_.arm_at(delayed_.begin()->first);
  arrive_(std::move(frame));
}

}  // namespace drydock
