// Virtual time. Nothing happens between events, so idle time is free and every run repeats.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace drydock::soc {

// A span of virtual time, or the instant that long after power-on.
using Time = std::chrono::nanoseconds;
using namespace std::chrono_literals;

// How long `cycles` of a clock take, rounded up.
constexpr Time time_of(uint64_t cycles, uint32_t hertz) {
  return std::chrono::seconds(cycles / hertz) +
         Time((cycles % hertz * std::nano::den + hertz - 1) / hertz);
}

// How many whole cycles of a clock fit in `span`.
constexpr uint64_t cycles_in(Time span, uint32_t hertz) {
  const auto ns = static_cast<uint64_t>(span.count());
  return ns / std::nano::den * hertz + ns % std::nano::den * hertz / std::nano::den;
}

class Timer;

class Clock {
 public:
  Time now() const { return now_; }

  // Lets time pass, firing the timers that fall due. Not for use inside a timer's action.
  void advance(Time span) {
    const Time target = now_ + span;
    if (target < next_deadline_) [[likely]] {
      now_ = target;
    } else {
      fire_until(target);
    }
  }

  // When the earliest timer is due, or Time::max().
  Time next_deadline() const { return next_deadline_; }

  // Jumps to the earliest timer and fires it. False if none is armed.
  bool fire_next();

 private:
  friend class Timer;
  void fire_until(Time target);
  void note_first_deadline();

  Time now_{};
  Time next_deadline_ = Time::max();
  // Sorted by deadline. A board has few timers and the busy ones stay near the front.
  Timer* first_ = nullptr;
};

// Runs an action once each time it is armed. Equal deadlines fire in the order of arming.
class Timer {
 public:
  Timer(Clock& clock, std::function<void()> action) : clock_(clock), action_(std::move(action)) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { cancel(); }

  // Replaces any earlier deadline. One in the past fires as soon as time moves.
  void arm_at(Time deadline);
  void arm_in(Time delay) { arm_at(clock_.now() + delay); }
  void cancel();
  bool armed() const { return armed_; }

 private:
  friend class Clock;
  Clock& clock_;
  std::function<void()> action_;
  Time deadline_{};
  Timer* next_ = nullptr;
  bool armed_ = false;
};

}  // namespace drydock::soc
