// Jiffy timers. One hrtimer stands for the earliest of them and raises their soft interrupt.
#include "kernel/check/findings.h"
#include "kernel/check/site.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/cpu.h"
#include "kernel/core/second_cpu.h"
#include "kernel/mm/events.h"
#include "kernel/time/time.h"
#include "kernel/time/timer_queue.h"
#include "linux/interrupt.h"

namespace drydock {
namespace {

constexpr long kFarthestJiffies = 100L * 365 * 24 * 3600 * HZ;

TimerQueue queue;
hrtimer alarm;
const timer_list* running;

bool is_pending(const void* timer) { return timer_pending(static_cast<const timer_list*>(timer)); }

void set_alarm() {
  if (const timerqueue_node* first = queue.first())
    hrtimer_start(&alarm, first->expires, HRTIMER_MODE_ABS);
}

void run_expired() {
  const ktime_t started = now().count();
  for (timerqueue_node* first = nullptr; (first = queue.first()) && first->expires <= started;) {
    timer_list* timer = container_of(first, timer_list, entry);
    if (cpu.is_second && is_kernel_code(timer->function)) return raise_softirq(TIMER_SOFTIRQ);
    queue.remove(*first);
    running = timer;
    if (timer->flags & TIMER_IRQSAFE) {
      const IrqsOff irqs_off;
      timer->function(timer);
    } else {
      timer->function(timer);
    }
    notify(event::CallbackReturned{});
    running = nullptr;
  }
  set_alarm();
}

}  // namespace

void init_timers() {
  init_tick();
  init_hrtimers();
  open_softirq(TIMER_SOFTIRQ, run_expired);
  alarm.function = [](hrtimer*) {
    raise_softirq(TIMER_SOFTIRQ);
    return HRTIMER_NORESTART;
  };
}

void timer_setup(timer_list* timer, void (*function)(timer_list*), unsigned flags) {
  *timer = __TIMER_INITIALIZER(function, flags);
}

int mod_timer(timer_list* timer, unsigned long expires) {
  spend();
  notify(event::Touched{timer});
  if (!timer->function) return 0;
  notify(
      event::Armed{timer, reinterpret_cast<const void*>(timer->function), "a timer", is_pending});
  const bool was_pending = queue.remove(timer->entry);
  timer->expires = expires;
  // One that is already due waits for the next tick, or it could keep the CPU for ever.
  const long ahead = std::clamp(static_cast<long>(expires - jiffies), 1L, kFarthestJiffies);
  timer->entry.expires = ((now() / kJiffy + ahead) * kJiffy).count();
  queue.add(timer->entry);
  if (!timerqueue_node_queued(&alarm.node) || timer->entry.expires < alarm.node.expires)
    set_alarm();
  return was_pending;
}

void add_timer(timer_list* timer) {
  if (!WARN(timer_pending(timer), "add_timer() of a timer that is pending"))
    mod_timer(timer, timer->expires);
}

int linux_timer_delete(timer_list* timer) { return queue.remove(timer->entry); }

int timer_delete_sync(timer_list* timer) {
  if (timer == running && !wait_for_other_cpu([timer] { return timer != running; }))
    report_fatal(Kind::kHang, "waits for a timer's function, which it has interrupted");
  return linux_timer_delete(timer);
}

int timer_shutdown_sync(timer_list* timer) {
  timer->function = nullptr;
  return timer_delete_sync(timer);
}

unsigned long round_jiffies(unsigned long j) {
  const unsigned long rounded = (j + 3 * HZ / 4) / HZ * HZ;
  return time_after(rounded, jiffies) ? rounded : j;
}

}  // namespace drydock
