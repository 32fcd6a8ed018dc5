#include "soc/clock.h"

#include <algorithm>

namespace drydock::soc {

void Clock::note_first_deadline() { next_deadline_ = first_ ? first_->deadline_ : Time::max(); }

bool Clock::fire_next() {
  Timer* timer = first_;
  if (!timer) return false;
  first_ = timer->next_;
  note_first_deadline();
  timer->armed_ = false;
  now_ = timer->deadline_;
  timer->action_();
  return true;
}

void Clock::fire_until(Time target) {
  while (next_deadline_ <= target) fire_next();
  now_ = target;
}

[[gnu::flatten]] void Timer::arm_at(Time deadline) {
  if (armed_) cancel();
  deadline_ = std::max(deadline, clock_.now_);
  Timer** link = &clock_.first_;
  while (*link && (*link)->deadline_ <= deadline_) link = &(*link)->next_;
  next_ = *link;
  *link = this;
  armed_ = true;
  clock_.note_first_deadline();
}

void Timer::cancel() {
  if (!armed_) return;
  Timer** link = &clock_.first_;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
  armed_ = false;
  clock_.note_first_deadline();
}

}  // namespace drydock::soc
