/* The tick counter. As on Linux, its low 32 bits wrap five minutes after boot. */
#pragma once

#include "linux/limits.h"
#include "linux/time64.h"

#define HZ		 CONFIG_HZ
#define TICK_NSEC	 (NSEC_PER_SEC / HZ)
#define INITIAL_JIFFIES	 ((unsigned long)(u32)(-300 * HZ))
#define MAX_JIFFY_OFFSET (LONG_MAX / 2 - 1)

/* Comparisons that stay right across a wrap. */
#define time_before(a, b)	  ((long)((a) - (b)) < 0)
#define time_after(a, b)	  time_before(b, a)
#define time_before_eq(a, b)	  (!time_after(a, b))
#define time_after_eq(a, b)	  (!time_before(a, b))
#define time_before64(a, b)	  ((s64)((a) - (b)) < 0)
#define time_after64(a, b)	  time_before64(b, a)
#define time_is_before_jiffies(a) time_before(a, jiffies)
#define time_is_after_jiffies(a)  time_after(a, jiffies)

API_BEGIN
extern volatile unsigned long jiffies;

static inline u64 get_jiffies_64(void) { return jiffies; }

/* Timeouts round up. One that is negative as an int means for ever. */
static inline unsigned long msecs_to_jiffies(unsigned int ms)
{
	return (int)ms < 0 ? MAX_JIFFY_OFFSET : DIV_ROUND_UP(ms, MSEC_PER_SEC / HZ);
}

static inline unsigned long usecs_to_jiffies(unsigned int us)
{
	return DIV_ROUND_UP(us, USEC_PER_SEC / HZ);
}

/* These are exact or round down. */
static inline unsigned long nsecs_to_jiffies(u64 ns) { return div_u64(ns, TICK_NSEC); }
static inline unsigned int jiffies_to_msecs(unsigned long j) { return j * (MSEC_PER_SEC / HZ); }
static inline unsigned int jiffies_to_usecs(unsigned long j) { return j * (USEC_PER_SEC / HZ); }
static inline u64 jiffies64_to_msecs(u64 j) { return j * (MSEC_PER_SEC / HZ); }
static inline u64 jiffies_to_nsecs(unsigned long j) { return (u64)j * TICK_NSEC; }
API_END

#define secs_to_jiffies(seconds) ((unsigned long)(seconds) * HZ)
