// Spinning and sleeping for a stated time.
#include "linux/delay.h"

#include "kernel/core/cpu.h"
#include "kernel/sched/thread.h"
#include "kernel/time/time.h"
#include "linux/hrtimer.h"

namespace drydock {
namespace {

// How long an interrupt may have to wait while the CPU spins.
constexpr Time kSpinStep = 1us;

void spin_for(Time span) {
  const Time end = now() + span;
  do {
    spend(std::min(kSpinStep, end - now()));
    preemption_point();
  } while (now() < end);
}

void schedule_with_timeout() {
  cpu.current->thread->has_timeout = true;
  schedule();
  cpu.current->thread->has_timeout = false;
}

template <class Timer>
struct Sleeper : Timer {
  task_struct* task = cpu.current;
  static void wake(Timer* timer) { wake_up_process(static_cast<Sleeper*>(timer)->task); }
};

}  // namespace

void ndelay(unsigned long ns) { spin_for(Time(ns)); }
void udelay(unsigned long us) { spin_for(std::chrono::microseconds(us)); }
void mdelay(unsigned long ms) { spin_for(std::chrono::milliseconds(ms)); }

bool schedule_until(Time deadline) {
  Sleeper<hrtimer> sleeper{};
  sleeper.function = [](hrtimer* timer) {
    Sleeper<hrtimer>::wake(timer);
    return HRTIMER_NORESTART;
  };
  hrtimer_start(&sleeper, deadline.count(), HRTIMER_MODE_ABS);
  schedule_with_timeout();
  return !hrtimer_cancel(&sleeper);
}

void sleep_for(Time span, unsigned state) {
  const Time deadline = now() + span;
  do {
    set_current_state(state);
  } while (!schedule_until(deadline) && !signal_pending_state(state, cpu.current));
}

long schedule_timeout(long timeout) {
  if (timeout == MAX_SCHEDULE_TIMEOUT) {
    schedule();
    return timeout;
  }
  if (WARN(timeout < 0, "schedule_timeout() of %ld jiffies", timeout)) {
    set_current_state(TASK_RUNNING);
    return 0;
  }
  const unsigned long end = jiffies + timeout;
  Sleeper<timer_list> sleeper{};
  timer_setup(&sleeper, Sleeper<timer_list>::wake, 0);
  mod_timer(&sleeper, end);
  schedule_with_timeout();
  linux_timer_delete(&sleeper);
  return std::max(static_cast<long>(end - jiffies), 0L);
}

long schedule_timeout_interruptible(long timeout) {
  set_current_state(TASK_INTERRUPTIBLE);
  return schedule_timeout(timeout);
}

long schedule_timeout_uninterruptible(long timeout) {
  set_current_state(TASK_UNINTERRUPTIBLE);
  return schedule_timeout(timeout);
}

long schedule_timeout_killable(long timeout) {
  set_current_state(TASK_KILLABLE);
  return schedule_timeout(timeout);
}

// The present jiffy is partly over, so one more makes sure of the whole time.
void msleep(unsigned ms) {
  for (long left = static_cast<long>(msecs_to_jiffies(ms)) + 1; left;) {
    left = schedule_timeout_uninterruptible(left);
  }
}

unsigned long msleep_interruptible(unsigned ms) {
  long left = static_cast<long>(msecs_to_jiffies(ms)) + 1;
  while (left && !signal_pending(cpu.current)) left = schedule_timeout_interruptible(left);
  return jiffies_to_msecs(left);
}

void usleep_range(unsigned long min_us, unsigned long max_us) {
  sleep_for(std::chrono::microseconds(std::max(min_us, max_us)));
}

void fsleep(unsigned long us) {
  if (us <= 10) return udelay(us);
  if (us <= 20'000) return usleep_range(us, 2 * us);
  msleep(DIV_ROUND_UP(us, 1000));
}

}  // namespace drydock
