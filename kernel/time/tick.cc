// Keeps `jiffies` up to date and ends time slices. It rests while the CPU does.
#include "kernel/check/watchdog.h"
#include "kernel/process/wall_clock.h"
#include "kernel/sched/scheduler.h"
#include "kernel/time/time.h"
#include "linux/ktime.h"

namespace drydock {

volatile unsigned long jiffies = INITIAL_JIFFIES;

namespace {

soc::Timer* next_tick;
bool resting;

void catch_up() {
  const auto ticks = now() / kJiffy;
  jiffies = INITIAL_JIFFIES + ticks;
  next_tick->arm_at((ticks + 1) * kJiffy);
}

void tick() {
  if (resting) return;
  catch_up();
  scheduler_tick();
  watch_running_task();
}

}  // namespace

void init_tick() {
  next_tick = new soc::Timer(*cpu.clock, tick);
  catch_up();
}

void wait_for_interrupt() {
  resting = true;
  while (!cpu.irq_asserted && !cpu.need_resched) cpu.clock->fire_next();
  resting = false;
  cpu.need_resched = false;
  note_cpu_rested();
  if (!next_tick->armed()) catch_up();
}

ktime_t ktime_get_real() { return ktime_get() + time_of_power_on.count(); }

ktime_t ktime_get() {
  spend();
  return now().count();
}

}  // namespace drydock
