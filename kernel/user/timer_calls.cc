// The timers that send a process signals: the one of setitimer(), and those of timer_create().
#include "kernel/user/timer_calls.h"

#include <sys/time.h>

#include <algorithm>
#include <ctime>

namespace drydock {
namespace {

constexpr size_t kMostTimers = 1024;

IntervalTimer& alarm_timer(int which) {
  if (which != ITIMER_REAL) fail(EINVAL);
  signal_struct& process = *cpu.current->signal;
  if (!process.alarm) process.alarm.emplace([&process](u64) { post_signal(process, {SIGALRM}); });
  return *process.alarm;
}

int setitimer_call(int which, const void* wanted, void* old) {
  const IntervalTimer::Setting before = alarm_timer(which).exchange(
      wanted ? read_timer_setting(wanted, {}, 1us) : IntervalTimer::Setting{});
  return old ? write_timer_setting(old, before, 1us) : 0;
}

int getitimer_call(int which, void* result) {
  return write_timer_setting(result, alarm_timer(which).setting(), 1us);
}

// A timer has one signal pending at most, which counts the expiries that it stands for.
void send_expiry(signal_struct& process, SignalInfo info, pid_t thread, u64 expiries) {
  const auto add = [](SignalInfo& to, u64 more) {
    to.overrun = static_cast<int>(std::min<u64>(to.overrun + more, INT_MAX));
  };
  for (SignalInfo& each : process.pending) {
    if (each.code == SI_TIMER && each.sender == info.sender) return add(each, expiries);
  }
  if (thread) {
    const auto found = std::ranges::find(process.threads, thread, &task_struct::pid);
    if (found == process.threads.end()) return;
    info.thread = *found;
  }
  add(info, expiries - 1);
  post_signal(process, info);
}

int timer_create_call(int clock, const void* event, void* result) {
  check_timer_clock(clock);
  signal_struct& process = *cpu.current->signal;
  if (process.timers.size() >= kMostTimers) return -EAGAIN;
  const int id = process.next_timer_id++ & INT_MAX;
  SignalInfo info{SIGALRM, SI_TIMER, id, static_cast<unsigned long>(id)};
  pid_t thread = 0;
  if (UserFields fields(event); event) {
    info.value = fields.get_ulong();
    info.number = fields.get<int>();
    const int how = fields.get<int>();
    if (how == SIGEV_THREAD_ID) {
      thread = fields.get<pid_t>();
      if (!std::ranges::count(process.threads, thread, &task_struct::pid)) return -EINVAL;
    }
    if (how == SIGEV_NONE) {
      info.number = 0;
    } else if ((how != SIGEV_SIGNAL && !thread) || info.number < 1 || info.number > kSignals) {
      return -EINVAL;
    }
  }
  write_user(result, id);
  process.timers[id] = std::make_shared<PosixTimer>(
      [&process, info, thread](u64 expiries) { send_expiry(process, info, thread, expiries); });
  process.timers[id]->clock = clock;
  return 0;
}

// It is held, since another thread may delete it while this one sleeps on a fault.
std::shared_ptr<PosixTimer> timer_with(int id) {
  const auto found = cpu.current->signal->timers.find(id);
  if (found == cpu.current->signal->timers.end()) fail(EINVAL);
  return found->second;
}

int timer_settime_call(int id, unsigned flags, const void* wanted, void* old) {
  const std::shared_ptr<PosixTimer> timer = timer_with(id);
  const IntervalTimer::Setting before = timer->exchange(read_timer_setting(
      wanted, flags & TIMER_ABSTIME ? std::optional(timer->clock) : std::nullopt));
  return old ? write_timer_setting(old, before) : 0;
}

int timer_gettime_call(int id, void* result) {
  return write_timer_setting(result, timer_with(id)->setting());
}

std::vector<SystemCall> calls() {
  return {
      {"setitimer", 104, 103, setitimer_call},
      {"getitimer", 105, 102, getitimer_call},
      {"timer_create", 257, 107, timer_create_call},
      {"timer_settime", 258, 110, timer_settime_call},
      {"timer_settime64", 409, kNoNumber, timer_settime_call},
      {"timer_gettime", 259, 108, timer_gettime_call},
      {"timer_gettime64", 408, kNoNumber, timer_gettime_call},
      {"timer_getoverrun", 260, 109, +[](int id) { return timer_with(id)->overrun; }},
      {"timer_delete", 261, 111,
       +[](int id) { return cpu.current->signal->timers.extract(id) ? 0 : -EINVAL; }},
  };
}

const SystemCalls kCalls(calls);

}  // namespace

void check_timer_clock(int clock) {
  if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME) fail(EINVAL);
}

IntervalTimer::Setting read_timer_setting(const void* from, std::optional<int> clock, Time unit) {
  UserFields fields(from);
  IntervalTimer::Setting setting{fields.get_time(unit), fields.get_time(unit)};
  // A time that has passed gives less than zero, and must not give the zero that disarms.
  if (clock && setting.left != Time{}) {
    setting.left -= read_clock(*clock);
    if (setting.left == Time{}) setting.left = 1ns;
  }
  return setting;
}

int write_timer_setting(void* to, const IntervalTimer::Setting& setting, Time unit) {
  UserFields(to).put_time(setting.interval, unit).put_time(setting.left, unit);
  return 0;
}

}  // namespace drydock
