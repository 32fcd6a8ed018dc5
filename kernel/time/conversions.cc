// Between counters, nanoseconds and timespecs.
#include <algorithm>

#include "linux/ktime.h"
#include "linux/timecounter.h"

namespace drydock {

void set_normalized_timespec64(timespec64* ts, time64_t sec, s64 nsec) {
  const s64 carry = nsec / NSEC_PER_SEC - (nsec % NSEC_PER_SEC < 0);
  *ts = {sec + carry, static_cast<long>((nsec % NSEC_PER_SEC + NSEC_PER_SEC) % NSEC_PER_SEC)};
}

timespec64 ns_to_timespec64(s64 nsec) {
  timespec64 ts{};
  set_normalized_timespec64(&ts, 0, nsec);
  return ts;
}

s64 timespec64_to_ns(const timespec64* ts) {
  return static_cast<s64>(
      std::clamp<__int128>(__int128{ts->tv_sec} * NSEC_PER_SEC + ts->tv_nsec, S64_MIN, S64_MAX));
}

void timecounter_init(timecounter* tc, const cyclecounter* cc, u64 start) {
  *tc = {.cc = cc, .cycle_last = cc->read(cc), .nsec = start, .mask = (1ULL << cc->shift) - 1};
}

u64 timecounter_read(timecounter* tc) {
  const cyclecounter& counter = *tc->cc;
  const u64 reading = counter.read(&counter);
  const u64 scaled = ((reading - tc->cycle_last) & counter.mask) * counter.mult + tc->frac;
  tc->cycle_last = reading;
  tc->frac = scaled & tc->mask;
  return tc->nsec += scaled >> counter.shift;
}

u64 timecounter_cyc2time(const timecounter* tc, u64 cycles) {
  const cyclecounter& counter = *tc->cc;
  const u64 ahead = (cycles - tc->cycle_last) & counter.mask;
  if (ahead <= counter.mask / 2)
    return tc->nsec + ((ahead * counter.mult + tc->frac) >> counter.shift);
  return tc->nsec - (((-ahead & counter.mask) * counter.mult - tc->frac) >> counter.shift);
}

}  // namespace drydock
