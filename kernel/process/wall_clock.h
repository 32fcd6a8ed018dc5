// The time of day, as programs and files have it.
#pragma once

#include "kernel/core/cpu.h"

namespace drydock {

// Since 1970. It is 0 until a program sets the clock.
inline Time time_of_power_on;

inline Time time_of_day() { return time_of_power_on + now(); }

}  // namespace drydock
