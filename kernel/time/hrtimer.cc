#include "linux/hrtimer.h"

#include "kernel/arch/arch.h"
#include "kernel/check/findings.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/cpu.h"
#include "kernel/core/second_cpu.h"
#include "kernel/time/time.h"
#include "kernel/time/timer_queue.h"

namespace drydock {
namespace {

TimerQueue queue;
const hrtimer* running;

bool is_queued(const void* timer) {
  return timerqueue_node_queued(&static_cast<const hrtimer*>(timer)->node);
}

// Cancelling leaves the alarm set; it then finds nothing to do.
void run_expired() {
  const ktime_t started = now().count();
  timerqueue_node* first = nullptr;
  while ((first = queue.first()) && first->expires <= started) {
    hrtimer* timer = container_of(first, hrtimer, node);
    queue.remove(*first);
    running = timer;
    if (timer->function(timer) == HRTIMER_RESTART && !timerqueue_node_queued(first))
      queue.add(*first);
    running = nullptr;
  }
  if (first) gpt_set_alarm(Time(first->expires));
}

}  // namespace

void init_hrtimers() { init_gpt(run_expired); }

void hrtimer_init(hrtimer* timer, clockid_t /*clock*/, hrtimer_mode /*mode*/) { *timer = {}; }

void hrtimer_start(hrtimer* timer, ktime_t time, hrtimer_mode mode) {
  const IrqsOff irqs_off;
  notify(
      event::Armed{timer, reinterpret_cast<const void*>(timer->function), "an hrtimer", is_queued});
  queue.remove(timer->node);
  if (mode & HRTIMER_MODE_REL && __builtin_add_overflow(time, now().count(), &time))
    time = KTIME_MAX;
  timer->node.expires = time;
  queue.add(timer->node);
  if (queue.first() == &timer->node) gpt_set_alarm(Time(time));
}

int hrtimer_try_to_cancel(hrtimer* timer) {
  return timer == running ? -1 : queue.remove(timer->node);
}

int hrtimer_cancel(hrtimer* timer) {
  if (timer == running && !wait_for_other_cpu([timer] { return timer != running; }))
    report_fatal(Kind::kHang, "hrtimer_cancel() waits for its own caller");
  return queue.remove(timer->node);
}

bool hrtimer_active(const hrtimer* timer) {
  return timer == running || timerqueue_node_queued(&timer->node);
}

u64 hrtimer_forward(hrtimer* timer, ktime_t now, ktime_t interval) {
  if (now < timer->node.expires || WARN_ON(timerqueue_node_queued(&timer->node))) return 0;
  interval = std::max<ktime_t>(interval, 1);
  const ktime_t steps = (now - timer->node.expires) / interval + 1;
  timer->node.expires += steps * interval;
  return steps;
}

}  // namespace drydock
