// Timekeeping. There is no periodic timer interrupt: the GPT is set for the next timer that is due.
#pragma once

#include "kernel/core/costs.h"
#include "linux/sched.h"

namespace drydock {

inline constexpr Time kJiffy{TICK_NSEC};

void init_timers();
void init_hrtimers();
void init_tick();

// What the CPU does when it has nothing to run: lets time pass until an interrupt or a wake-up.
void wait_for_interrupt();

// Sleeps in the task's present state until it is woken or `deadline` comes. True if that came.
bool schedule_until(Time deadline);

// Sleeps for the whole of `span`.
void sleep_for(Time span, unsigned state = TASK_UNINTERRUPTIBLE);

}  // namespace drydock
