/* The mask of a counter with that many bits. */
#pragma once

#include "linux/ktime.h"
#include "linux/timecounter.h"

#define CLOCKSOURCE_MASK CYCLECOUNTER_MASK
