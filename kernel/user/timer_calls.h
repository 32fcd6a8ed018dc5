// The arguments that the calls on every kind of timer share. Each fails the call if it is not
// valid.
#pragma once

#include "kernel/user/calls.h"

namespace drydock {

Time read_clock(int clock);
// Timers do not count CPU time.
void check_timer_clock(int clock);

// A struct itimerspec or, with a `unit` of 1us, a struct itimerval. With a `clock`, its value is a
// time on that, and not a span.
IntervalTimer::Setting read_timer_setting(const void __user* from, std::optional<int> clock,
                                          Time unit = 1ns);
// Gives 0.
int write_timer_setting(void __user* to, const IntervalTimer::Setting& setting, Time unit = 1ns);

}  // namespace drydock
