/* Turns a hardware counter that wraps into nanoseconds that do not. The caller does the locking. */
#pragma once

#include "linux/types.h"

#define CYCLECOUNTER_MASK(bits) (~0ULL >> (64 - (bits)))

API_BEGIN
/* One cycle is mult / 2^shift nanoseconds. */
struct cyclecounter {
	u64 (*read)(const struct cyclecounter *cc);
	u64 mask;
	u32 mult;
	u32 shift;
};

struct timecounter {
	const struct cyclecounter *cc;
	u64 cycle_last;
	u64 nsec;
	u64 mask;
	u64 frac; /* What rounding has left over, in 2^-shift nanoseconds. */
};

/* Makes the present reading of @cc stand for @start nanoseconds. */
void timecounter_init(struct timecounter *tc, const struct cyclecounter *cc, u64 start);

/* The time now. It must be called at least once in each turn of the counter. */
u64 timecounter_read(struct timecounter *tc);

/* The time of a reading that is within half a turn of the last timecounter_read(). */
u64 timecounter_cyc2time(const struct timecounter *tc, u64 cycles);

static inline void timecounter_adjtime(struct timecounter *tc, s64 delta) { tc->nsec += delta; }
API_END
