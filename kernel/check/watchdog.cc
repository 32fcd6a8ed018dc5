#include "kernel/check/watchdog.h"

#include "kernel/check/findings.h"
#include "kernel/core/cpu.h"
#include "kernel/core/entries.h"
#include "kernel/mm/memory.h"
#include "kernel/sched/thread.h"
#include "linux/sched.h"

namespace drydock {
namespace {

// Linux's own thresholds for a soft lockup and a hung task.
constexpr Time kLongestSpin = 20s;
constexpr Time kLongestWait = 120s;

soc::Timer* next_check;
uint64_t rests;

// The task that has waited longest is most likely what the others are waiting for.
void look_for_hung_task() {
  task_struct* longest = nullptr;
  Time since = now() - kLongestWait;
  for (task_struct& task : entries<&task_struct::tasks>(init_task.tasks)) {
    const thread_struct& thread = *task.thread;
    if (task.__state == TASK_UNINTERRUPTIBLE && !thread.has_timeout && &task != cpu.current &&
        thread.asleep_since <= since) {
      longest = &task;
      since = thread.asleep_since;
    }
  }
  if (longest) {
    longest->thread->hung = true;
    wake_up_process(longest);
  }
  next_check->arm_in(kLongestWait);
}

}  // namespace

void init_watchdog() {
  next_check = new soc::Timer(*cpu.clock, look_for_hung_task);
  next_check->arm_in(kLongestWait);
}

void note_cpu_rested() {
  init_task.thread->awake_since = now();
  ++rests;
}

uint64_t signs_of_life() {
  uint64_t count = rests;
  for (const soc::DescriptorRing* ring : dram->rings) count += ring->closed;
  return count;
}

void watch_running_task() {
  thread_struct& thread = *cpu.current->thread;
  if (cpu.current == &init_task && !cpu.preempt_count) thread.awake_since = now();
  if (now() - thread.awake_since < kLongestSpin) return;
  report_fatal(Kind::kHang, "has spun for %ld seconds without sleeping",
               static_cast<long>(kLongestSpin / 1s));
}

}  // namespace drydock
