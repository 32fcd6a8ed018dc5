/* Units of time, and times as seconds and nanoseconds. */
#pragma once

#include "linux/math64.h"

#define MSEC_PER_SEC  1000L
#define USEC_PER_MSEC 1000L
#define USEC_PER_SEC  1000000L
#define NSEC_PER_USEC 1000L
#define NSEC_PER_MSEC 1000000L
#define NSEC_PER_SEC  1000000000L
#define PSEC_PER_SEC  1000000000000LL

#ifdef __cplusplus
#include <ctime>
#else
#define CLOCK_REALTIME	0
#define CLOCK_MONOTONIC 1
#define CLOCK_BOOTTIME	7
#endif

API_BEGIN
typedef s64 time64_t;
typedef u64 timeu64_t;

struct timespec64 {
	time64_t tv_sec;
	long tv_nsec;
};

/* These two carry into the seconds until the nanoseconds are from 0 to 999,999,999. */
void set_normalized_timespec64(struct timespec64 *ts, time64_t sec, s64 nsec);
struct timespec64 ns_to_timespec64(s64 nsec);

/* Sticks at the ends of the range. */
s64 timespec64_to_ns(const struct timespec64 *ts);

/* Seconds since 1970 of a date whose year is whole and whose month counts from 1. */
time64_t mktime64(unsigned int year, unsigned int month, unsigned int day, unsigned int hour,
		  unsigned int minute, unsigned int second);
API_END
