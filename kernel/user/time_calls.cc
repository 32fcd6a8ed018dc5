// Clocks, sleeps and the interval timer. Every clock but the CPU's counts from power-on.
#include <sys/time.h>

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

enum hrtimer_restart ring(hrtimer* timer) {
  const auto& alarm = *static_cast<signal_struct::Alarm*>(timer);
  post_signal(*alarm.process, {SIGALRM});
  if (alarm.interval == Time{}) return HRTIMER_NORESTART;
  // A shorter period would leave the CPU no time for anything else.
  hrtimer_forward(timer, now().count(), std::max<Time>(alarm.interval, 10us).count());
  return HRTIMER_RESTART;
}

int setitimer_call(int which, const void* wanted, void* old) {
  if (which != ITIMER_REAL) return -EINVAL;
  signal_struct::Alarm& alarm = cpu.current->signal->alarm;
  const Time interval = alarm.interval;
  const Time left =
      hrtimer_active(&alarm) ? std::max<Time>(Time(alarm.node.expires) - now(), 1us) : Time{};
  if (wanted) {
    UserFields fields(wanted);
    alarm.interval = fields.get_time(1us);
    const Time first = fields.get_time(1us);
    hrtimer_cancel(&alarm);
    alarm.function = ring;
    if (first != Time{}) hrtimer_start(&alarm, first.count(), HRTIMER_MODE_REL);
  }
  if (old) UserFields(old).put_time(interval, 1us).put_time(left, 1us);
  return 0;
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
      {"setitimer", 104, 103, setitimer_call},
      {"getitimer", 105, 102,
       +[](int which, void* result) { return setitimer_call(which, nullptr, result); }},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
