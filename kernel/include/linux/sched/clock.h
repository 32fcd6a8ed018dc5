/* Nanoseconds since boot, as the scheduler counts them. */
#pragma once

#include "linux/ktime.h"

#define local_clock ktime_get_ns
#define sched_clock ktime_get_ns
