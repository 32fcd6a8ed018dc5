/* Times in nanoseconds. All clocks are virtual, and the wall clock starts at 1970. */
#pragma once

#include "linux/jiffies.h"

#define KTIME_MAX S64_MAX

API_BEGIN
/* Time since power-on. Any context. */
ktime_t ktime_get(void);

#define ktime_get_boottime ktime_get
#define ktime_get_raw	   ktime_get
static inline u64 ktime_get_ns(void) { return ktime_get(); }
/* Time since 1970, which is the same until a program sets the clock. */
ktime_t ktime_get_real(void);
static inline u64 ktime_get_real_ns(void) { return ktime_get_real(); }

static inline ktime_t ktime_set(s64 sec, unsigned long nsec)
{
	return sec >= KTIME_MAX / NSEC_PER_SEC ? KTIME_MAX : sec * NSEC_PER_SEC + (s64)nsec;
}

static inline ktime_t ns_to_ktime(u64 ns) { return (ktime_t)ns; }
static inline ktime_t ms_to_ktime(u64 ms) { return ns_to_ktime(ms * NSEC_PER_MSEC); }

static inline ktime_t timespec64_to_ktime(struct timespec64 ts)
{
	return ktime_set(ts.tv_sec, ts.tv_nsec);
}

static inline s64 ktime_to_ns(ktime_t time) { return time; }
static inline s64 ktime_to_us(ktime_t time) { return div_s64(time, NSEC_PER_USEC); }
static inline s64 ktime_to_ms(ktime_t time) { return div_s64(time, NSEC_PER_MSEC); }
#define ktime_to_timespec64 ns_to_timespec64

static inline bool ktime_after(ktime_t a, ktime_t b) { return a > b; }
static inline bool ktime_before(ktime_t a, ktime_t b) { return a < b; }

static inline int ktime_compare(ktime_t a, ktime_t b)
{
	return ktime_after(a, b) - ktime_before(a, b);
}
API_END

#define ktime_add(a, b)		       ((a) + (b))
#define ktime_sub(a, b)		       ((a) - (b))
#define ktime_add_ns(time, ns)	       ((time) + (ktime_t)(ns))
#define ktime_add_us(time, us)	       ktime_add_ns(time, (u64)(us) * NSEC_PER_USEC)
#define ktime_add_ms(time, ms)	       ktime_add_ns(time, (u64)(ms) * NSEC_PER_MSEC)
#define ktime_us_delta(later, earlier) ktime_to_us((later) - (earlier))
#define ktime_ms_delta(later, earlier) ktime_to_ms((later) - (earlier))

#define ktime_sub_ns(time, ns)	   ((time) - (ktime_t)(ns))
#define ktime_sub_us(time, us)	   ktime_sub_ns(time, (u64)(us) * NSEC_PER_USEC)
#define ktime_sub_ms(time, ms)	   ktime_sub_ns(time, (u64)(ms) * NSEC_PER_MSEC)
#define ktime_divns(time, divisor) div64_s64(time, divisor)
#define ktime_get_boottime_ns	   ktime_get_ns
#define ktime_get_seconds()	   ((time64_t)div_s64(ktime_get(), NSEC_PER_SEC))
#define ktime_get_real_seconds()   ((time64_t)div_s64(ktime_get_real(), NSEC_PER_SEC))
#define ktime_get_ts64(time)	   ((void)(*(time) = ktime_to_timespec64(ktime_get())))
#define ktime_get_real_ts64(ts)	   ((void)(*(ts) = ns_to_timespec64(ktime_get_real())))
