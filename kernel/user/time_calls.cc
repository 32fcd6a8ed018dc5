// Clocks and sleeps. Every clock but the CPU's counts from power-on.

#include <ctime>

#include "kernel/time/time.h"
#include "kernel/user/calls.h"

namespace drydock {
namespace {

Time read_clock(int clock) {
  if (clock == CLOCK_PROCESS_CPUTIME_ID) return cpu.current->signal->own.user;
  if (clock < 0 || clock > CLOCK_BOOTTIME || clock == CLOCK_THREAD_CPUTIME_ID) fail(EINVAL);
  return now();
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
  if (result) UserFields(result).put_time(now(), 1us);
  if (zone) write_user(zone, u64{0});
  return 0;
}

long clock_nanosleep_call(int clock, unsigned flags, const void* wanted, void* left) {
  if (clock == CLOCK_PROCESS_CPUTIME_ID) return -EINVAL;
  const Time start = read_clock(clock);
  const Time deadline = UserFields(wanted).get_time() + (flags & TIMER_ABSTIME ? Time{} : start);
  if (deadline > now()) sleep_for(deadline - now(), TASK_INTERRUPTIBLE);
  if (now() >= deadline) return 0;
  if (left && !(flags & TIMER_ABSTIME)) UserFields(left).put_time(deadline - now());
  return -kRestartUnlessHandled;
}

std::vector<SystemCall> calls() {
  return {
      {"clock_gettime", 263, 113, clock_gettime_call},
      {"clock_gettime64", 403, kNoNumber, clock_gettime_call},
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
}  // namespace drydock
