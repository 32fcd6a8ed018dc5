// One run of a sweep: the scenario, with one thing made to go wrong.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "soc/clock.h"

namespace drydock {

struct Trial {
  enum Type : uint8_t {
    kPlain,
    kFail,  // `number` counts the call stacks that lead to a fallible call, from 1.
    kSchedule,
    kSecondCpu,
    kInterrupt,
    kLinkFlap,
    kBusError,
    // Only the default scenario has these.
    kFullRing,
    kSlowLink,
    kTimeout,
    kSuspend,
    kSettings,
    kUnbind,
  };

  Type type = kPlain;
  uint64_t number = 0;  // For the others, a seed.

  // Such as "fail:12". parse() throws an InputError.
  std::string name() const;
  static Trial parse(const std::string& name);
  auto operator<=>(const Trial&) const = default;
};

// All but the plain run and the failures, which only running can enumerate.
std::vector<Trial> seeded_trials(uint64_t schedules, bool default_scenario);

// The choices of a trial. They leave the kernel's own random numbers alone.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  uint64_t below(uint64_t limit) { return engine_() % limit; }
  // Each power of two is as likely as any other.
  soc::Time span(soc::Time longest);

 private:
  std::mt19937_64 engine_;
};

// From now on, asks `fails` about each fallible call whose stack is new and has a driver on it.
void inject_failures(std::function<bool(uint64_t number)> fails);

// Starts what the trial does to any scenario: its schedule, or its trouble with the hardware.
void disturb(const Trial& trial, uint64_t seed);

}  // namespace drydock
