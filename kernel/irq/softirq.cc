// Soft interrupts run on the way out of a hard one, or when they are enabled again. If they keep
// coming, the task ksoftirqd takes over, so that other tasks get their turns.
#include "kernel/irq/softirq.h"

#include <array>
#include <bit>

#include "kernel/core/trace_events.h"
#include "kernel/sched/scheduler.h"
#include "linux/interrupt.h"

namespace drydock {
namespace {

constexpr int kMostRounds = 10;
constexpr Time kLongestRun = 2ms;

std::array<void (*)(), NR_SOFTIRQS> actions;
task_struct* ksoftirqd;

[[noreturn]] void serve_softirqs() {
  for (;;) {
    while (cpu.softirqs_pending) {
      run_softirqs();
      schedule();
    }
    set_current_state(TASK_IDLE);
    schedule();
  }
}

}  // namespace

void init_softirqs() {
  ksoftirqd = create_task("ksoftirqd/0", serve_softirqs);
  init_tasklets();
}

void open_softirq(int nr, void (*action)()) { actions[nr] = action; }

void raise_softirq(unsigned nr) {
  cpu.softirqs_pending |= 1U << nr;
  if (!in_interrupt_context()) wake_up_process(ksoftirqd);
}

void defer_softirqs() {
  if (cpu.softirqs_pending) wake_up_process(ksoftirqd);
}

void run_softirqs() {
  if (cpu.leaves_interrupts_to_second()) return defer_softirqs();
  cpu.preempt_count += SOFTIRQ_OFFSET;
  cpu.interrupt_frame = __builtin_frame_address(0);
  const Time deadline = now() + kLongestRun;
  for (int round = 0; cpu.softirqs_pending && round < kMostRounds && now() < deadline; ++round) {
    for (uint32_t due = std::exchange(cpu.softirqs_pending, 0); due; due &= due - 1) {
      const unsigned number = std::countr_zero(due);
      notify(event::Entered{event::Entered::kSoftInterrupt, number});
      actions[number]();
      notify(event::Left{});
    }
  }
  cpu.interrupt_frame = nullptr;
  cpu.preempt_count -= SOFTIRQ_OFFSET;
  defer_softirqs();
}

}  // namespace drydock
