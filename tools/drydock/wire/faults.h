// Loses, damages, doubles and delays frames between the far end and its cable.
#pragma once

#include <map>
#include <random>

#include "soc/clock.h"
#include "tools/drydock/wire/packet.h"

namespace drydock {

// Each is the chance for a frame in either direction, from 0 to 1.
struct Impairments {
  double loss = 0;
  double reorder = 0;
  double duplicate = 0;
  double corrupt = 0;
  soc::Time delay{};

  bool operator==(const Impairments&) const = default;
};

struct NumberedFrame {
  Frame bytes;
  uint64_t number = 0;  // In a capture, or 0 if it is not from one.
};

class Faults {
 public:
  using Arrive = std::function<void(NumberedFrame)>;

  // Each direction has one of these.
  Faults(soc::Clock& clock, const Impairments& impairments, uint64_t seed, Arrive arrive);

  // False if the frame is lost. A double has no number.
  bool pass(NumberedFrame frame);

  using Delayed = std::multimap<soc::Time, NumberedFrame>;
  const Delayed& delayed() const { return delayed_; }
  // Until there is room again, every frame is lost.
  bool is_full() const { return delayed_.size() >= kMostDelayed; }

 private:
  static constexpr size_t kMostDelayed = 4096;

  bool happens(double chance);
  void delay(NumberedFrame frame);
  void release_due();

  soc::Clock& clock_;
  Impairments impairments_;
  std::mt19937_64 random_;
  Arrive arrive_;
  Delayed delayed_;
  soc::Timer release_;
};

}  // namespace drydock
