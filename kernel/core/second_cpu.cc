#include "kernel/core/second_cpu.h"

#include <algorithm>
#include <utility>

#include "kernel/irq/softirq.h"
#include "kernel/sched/fiber.h"

namespace drydock {
namespace {

// An idle second CPU looks for work in steps that double.
constexpr Time kFirstStep = std::chrono::microseconds(4);
constexpr Time kLongestStep = std::chrono::microseconds(256);

// What the CPU that is not running was doing.
struct {
  const void* interrupt_frame = nullptr;
  int preempt_count = 0;
  bool irqs_on = true;
} other;

Time idle_until;
uint64_t waits_begun;  // By the second CPU.
bool second_is_waiting;
bool is_deadlocked;

[[noreturn]] void serve();

void swap_cpus() {
  static Fiber& first = *new Fiber;
  static Fiber& second = *new Fiber(serve);
  std::swap(cpu.interrupt_frame, other.interrupt_frame);
  std::swap(cpu.preempt_count, other.preempt_count);
  std::swap(cpu.irqs_on, other.irqs_on);
  cpu.is_second = !cpu.is_second;
  cpu.is_second ? first.switch_to(second) : second.switch_to(first);
}

void serve() {
  for (;;) {
    // Each soft interrupt has one queue, which two CPUs cannot both be working through.
    const bool may_run_softirqs = !(other.preempt_count & SOFTIRQ_OFFSET);
    cpu.preempt_count = PREEMPT_OFFSET + (may_run_softirqs ? 0 : SOFTIRQ_DISABLE_OFFSET);
    Time step = kFirstStep;
    do {
      if (cpu.softirqs_pending && may_run_softirqs) run_softirqs();
      spend(std::exchange(step, std::min(2 * step, kLongestStep)));
    } while (now() < idle_until);
    defer_softirqs();
    cpu.second_is_busy = false;
    swap_cpus();
  }
}

}  // namespace

void change_cpu(Time patience) {
  if (cpu.preempt_count & HARDIRQ_MASK && !cpu.is_second) return;
  idle_until = std::exchange(cpu.second_is_busy, true) ? Time() : now() + patience;
  swap_cpus();
}

bool wait_for_other_cpu(const std::function<bool()>& done) {
  idle_until = {};
  if (cpu.is_second) {
    ++waits_begun;
    second_is_waiting = true;
    while (!done() && !is_deadlocked) swap_cpus();
    second_is_waiting = false;
    return done();
  }
  while (!done() && cpu.second_is_busy) {
    const uint64_t before = waits_begun;
    swap_cpus();
    // It is the second CPU that then says so, from where it waits.
    is_deadlocked = second_is_waiting && waits_begun == before && !done();
  }
  return done();
}

void finish_second_cpus_work() {
  if (!cpu.is_second) std::ignore = wait_for_other_cpu([] { return !cpu.second_is_busy; });
}

}  // namespace drydock
