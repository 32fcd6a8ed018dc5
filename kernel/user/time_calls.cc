// Clocks and sleeps.
#include <ctime>

#include "kernel/process/wall_clock.h"
#include "kernel/time/time.h"
#include "kernel/user/timer_calls.h"

namespace drydock {
namespace {

int clock_settime_call(int clock, const void* given) {
  constexpr s64 kLatest = 99LL * 365 * 24 * 3600;  // Within what get_time() can give.
  const Time wanted = UserFields(given).get_time();
  if (clock != CLOCK_REALTIME || wanted < now() || wanted / 1s > kLatest) return -EINVAL;
  time_of_power_on = wanted - now();
  return 0;
}

int clock_gettime_call(int clock, void* result) {
  UserFields(result).put_time(read_clock(clock));
  return 0;
}

int clock_getres_call(int clock, void* result) {
  read_clock(clock);
  if (result) UserFields(result).put_time(1ns);
  return 0;
}

int gettimeofday_call(void* result, void* zone) {
  if (result) UserFields(result).put_time(time_of_day(), 1us);
  if (zone) write_user(zone, u64{0});
  return 0;
}

long clock_nanosleep_call(int clock, unsigned flags, const void* wanted, void* left) {
  check_timer_clock(clock);
  const Time given = UserFields(wanted).get_time();
  const Time deadline = now() + given - (flags & TIMER_ABSTIME ? read_clock(clock) : Time{});
  if (deadline > now()) sleep_for(deadline - now(), TASK_INTERRUPTIBLE);
  if (now() >= deadline) return 0;
  if (left && !(flags & TIMER_ABSTIME)) UserFields(left).put_time(deadline - now());
  return -kRestartUnlessHandled;
}

std::vector<SystemCall> calls() {
  return {
      {"clock_gettime", 263, 113, clock_gettime_call},
      {"clock_gettime64", 403, kNoNumber, clock_gettime_call},
      {"clock_settime", 262, 112, clock_settime_call},
      {"clock_settime64", 404, kNoNumber, clock_settime_call},
      {"clock_getres", 264, 114, clock_getres_call},
      {"clock_getres_time64", 406, kNoNumber, clock_getres_call},
      {"gettimeofday", 78, 169, gettimeofday_call},
      {"clock_nanosleep", 265, 115, clock_nanosleep_call},
      {"clock_nanosleep_time64", 407, kNoNumber, clock_nanosleep_call},
      {"nanosleep", 162, 101,
       +[](const void* wanted, void* left) {
         return clock_nanosleep_call(CLOCK_MONOTONIC, 0, wanted, left);
       }},

  };
}

const SystemCalls kCalls(calls);

}  // namespace

Time read_clock(int clock) {
  if (clock < 0 || clock > CLOCK_BOOTTIME) fail(EINVAL);
  if (clock == CLOCK_PROCESS_CPUTIME_ID) return cpu.current->signal->own.user;
  if (clock == CLOCK_THREAD_CPUTIME_ID) return user().time_run;
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ? time_of_day() : now();
}

}  // namespace drydock
