#include "kernel/irq/irq.h"

#include <algorithm>
#include <array>
#include <list>

#include "kernel/arch/arch.h"
#include "kernel/check/findings.h"
#include "kernel/check/site.h"
#include "kernel/check/watchdog.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/trace_events.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "kernel/sched/scheduler.h"
#include "linux/irq.h"
#include "linux/kthread.h"

namespace drydock {
namespace {

// This many deliveries with no other sign of life mean that nothing is clearing the source. The
// driver may well be masking and unmasking it in between, as it does for NAPI.
constexpr int kStormLength = 20'000;

struct Action {
  unsigned irq;
  irq_handler_t handler;
  irq_handler_t thread_fn;
  unsigned long flags;
  const char* name;
  void* dev_id;
  task_struct* thread = nullptr;
  bool thread_due = false;
  bool thread_running = false;

  bool thread_busy() const { return thread_due || thread_running; }
};

struct Line {
  std::list<Action> actions;
  unsigned type = IRQ_TYPE_NONE;
  uint64_t count = 0;
  uint64_t signs_of_life = UINT64_MAX;  // When `count` was last a multiple of kStormLength.
  int disabled = 0;
  int wake_users = 0;
  bool suspended = false;
  bool armed_to_wake = false;
  bool unmasked = false;
};

std::array<Line, kIrqCount> lines;
DECLARE_WAIT_QUEUE_HEAD(thread_finished);
std::function<void()> wake_system;

Line* find_line(unsigned irq) { return irq && irq < kIrqCount ? &lines[irq] : nullptr; }

// The one place that decides whether a line is masked.
void update_mask(unsigned irq) {
  Line& line = lines[irq];
  const bool held_for_thread = std::ranges::any_of(line.actions, [](const Action& action) {
    return action.flags & IRQF_ONESHOT && action.thread_busy();
  });
  const bool unmasked = line.armed_to_wake || (!line.actions.empty() && !line.disabled &&
                                               !line.suspended && !held_for_thread);
  if (std::exchange(line.unmasked, unmasked) == unmasked) return;
  const IrqsOff irqs_off;
  gic_set_masked(irq, !unmasked);
}

int run_thread(void* data) {
  Action& action = *static_cast<Action*>(data);
  for (;;) {
    set_current_state(TASK_INTERRUPTIBLE);
    if (kthread_should_stop() && !action.thread_due) break;
    if (!action.thread_due) schedule();
    set_current_state(TASK_RUNNING);
    if (!action.thread_due) continue;
    action.thread_running = true;
    action.thread_due = false;
    action.thread_fn(static_cast<int>(action.irq), action.dev_id);
    notify(event::CallbackReturned{});
    action.thread_running = false;
    update_mask(action.irq);
    wake_up_all(&thread_finished);
  }
  set_current_state(TASK_RUNNING);
  return 0;
}

void run_handler(Action& action) {
  const irqreturn_t result = action.handler
                                 ? action.handler(static_cast<int>(action.irq), action.dev_id)
                                 : IRQ_WAKE_THREAD;
  notify(event::CallbackReturned{});
  if (std::exchange(cpu.irqs_on, false)) {
    report_at(reinterpret_cast<const void*>(action.handler), Kind::kLockMisuse,
              "the handler turned interrupts on, perhaps with spin_unlock_irq()");
  }
  if (result != IRQ_WAKE_THREAD || !action.thread) return;
  action.thread_due = true;
  wake_up_process(action.thread);
  update_mask(action.irq);
}

template <class Serve>
[[gnu::always_inline]] inline void in_hard_interrupt(Serve serve) {
  cpu.irqs_on = false;
  cpu.preempt_count += HARDIRQ_OFFSET;
  const void* interrupted = std::exchange(cpu.interrupt_frame, __builtin_frame_address(0));
  cpu.clock->advance(cost::kInterruptEntry);
  serve();
  cpu.interrupt_frame = interrupted;
  cpu.preempt_count -= HARDIRQ_OFFSET;
  cpu.irqs_on = true;
  if (cpu.softirqs_pending && !in_interrupt_context()) run_softirqs();
}

void dispatch(unsigned irq) {
  Line& line = lines[irq];
  if (std::exchange(line.armed_to_wake, false)) {
    update_mask(irq);
    return wake_system();
  }
  ++line.count;
  notify(event::Entered{event::Entered::kInterrupt, irq});
  std::ranges::for_each(line.actions, run_handler);
  notify(event::Left{});
}

void stop_any_storm(unsigned irq) {
  Line& line = lines[irq];
  if (line.actions.empty() || std::exchange(line.signs_of_life, signs_of_life()) != signs_of_life())
    return;
  const Action& first = line.actions.front();
  const irq_handler_t code = first.handler ? first.handler : first.thread_fn;
  // The system's timer may rightly keep a busy CPU company for that long.
  if (first.flags & IRQF_NO_SUSPEND && is_kernel_code(code)) return;
  report_at(reinterpret_cast<const void*>(code), Kind::kIrqStorm,
            "interrupt %u (%s) is never cleared; it is now disabled", irq, first.name);
  disable_irq_nosync(irq);
}

int check_request(const Line& line, const Action& action) {
  if (!action.handler && !action.thread_fn) return -EINVAL;
  if (action.flags & IRQF_SHARED && (!action.dev_id || action.flags & IRQF_NO_AUTOEN))
    return -EINVAL;
  if (!action.handler && !(action.flags & IRQF_ONESHOT)) {
    pr_err("irq %u: %s has no hard handler to quiet the device, so it needs IRQF_ONESHOT\n",
           action.irq, action.name);
    return -EINVAL;
  }
  if (line.actions.empty()) return 0;
  const Action& other = line.actions.front();
  if (other.flags & action.flags & IRQF_SHARED && !((other.flags ^ action.flags) & IRQF_ONESHOT))
    return 0;
  pr_err("irq %u: %s cannot share it with %s\n", action.irq, action.name, other.name);
  return -EBUSY;
}

struct ManagedIrq {
  unsigned irq;
  void* dev_id;
  bool operator==(const ManagedIrq&) const = default;
  void release() const { free_irq(irq, dev_id); }
};

}  // namespace

void take_interrupts() {
  if (cpu.leaves_interrupts_to_second()) return;
  in_hard_interrupt([] {
    while (cpu.irq_asserted) {
      const std::optional<unsigned> irq = gic_acknowledge();
      if (!irq) break;
      dispatch(*irq);
      if (lines[*irq].count % kStormLength == 0) stop_any_storm(*irq);
      gic_end(*irq);
    }
  });
}

void take_spurious_interrupt(unsigned irq) {
  if (cpu.irqs_on && lines[irq].unmasked) in_hard_interrupt([irq] { dispatch(irq); });
}

int request_threaded_irq(unsigned irq, irq_handler_t handler, irq_handler_t thread_fn,
                         unsigned long flags, const char* name, void* dev_id) {
  might_sleep();
  Line* line = find_line(irq);
  if (!line) return -EINVAL;
  std::list<Action> added{{irq, handler, thread_fn, flags, name, dev_id}};
  Action& action = added.front();
  if (const int error = check_request(*line, action)) return error;
  if (const int error = irq_set_irq_type(irq, flags & IRQF_TRIGGER_MASK)) return error;
  if (should_fail("a request for an interrupt")) return -ENOMEM;
  if (thread_fn) {
    action.thread = kthread_create(run_thread, &action, "irq/%u-%s", irq, name);
    if (IS_ERR(action.thread)) return -ENOMEM;
    sched_set_fifo(action.thread);
  }
  if (line->actions.empty()) line->disabled = flags & IRQF_NO_AUTOEN ? 1 : 0;
  line->actions.splice(line->actions.end(), added);
  notify(event::Acquired{event::Acquired::kInterrupt, &action, "an interrupt handler", nullptr,
                         dev_id});
  update_mask(irq);
  notify(event::InterruptRequested{irq});
  return 0;
}

const void* free_irq(unsigned irq, void* dev_id) {
  might_sleep();
  Line* line = find_line(irq);
  if (!line) return nullptr;
  const auto action = std::ranges::find(line->actions, dev_id, &Action::dev_id);
  if (WARN(action == line->actions.end(), "freeing interrupt %u, which is already free", irq)) {
    return nullptr;
  }
  notify(event::InterruptFreeing{irq});
  notify(event::Released{&*action});
  std::list<Action> removed;
  removed.splice(removed.end(), line->actions, action);
  update_mask(irq);
  if (action->thread) {
    wait_until(thread_finished, [&] { return !action->thread_busy(); });
    kthread_stop(action->thread);
  }
  return action->name;
}

int devm_request_threaded_irq(device* dev, unsigned irq, irq_handler_t handler,
                              irq_handler_t thread_fn, unsigned long flags, const char* name,
                              void* dev_id) {
  const int error =
      request_threaded_irq(irq, handler, thread_fn, flags, name ? name : dev_name(dev), dev_id);
  return error ? error : manage(dev, ManagedIrq{irq, dev_id});
}

void devm_free_irq(device* dev, unsigned irq, void* dev_id) {
  release_managed(dev, ManagedIrq{irq, dev_id});
}

void disable_irq_nosync(unsigned irq) {
  Line* line = find_line(irq);
  if (!line) return;
  ++line->disabled;
  update_mask(irq);
}

void disable_irq(unsigned irq) {
  disable_irq_nosync(irq);
  synchronize_irq(irq);
}

void enable_irq(unsigned irq) {
  Line* line = find_line(irq);
  if (!line || WARN(!line->disabled, "unbalanced enable for interrupt %u", irq)) return;
  --line->disabled;
  update_mask(irq);
}

void synchronize_irq(unsigned irq) {
  const Line* line = find_line(irq);
  if (!line) return;
  wait_until(thread_finished,
             [line] { return std::ranges::none_of(line->actions, &Action::thread_busy); });
}

int irq_set_irq_wake(unsigned irq, unsigned on) {
  Line* line = find_line(irq);
  if (!line) return -EINVAL;
  if (!WARN(!on && !line->wake_users, "unbalanced wake disable for interrupt %u", irq)) {
    line->wake_users += on ? 1 : -1;
  }
  return 0;
}

u32 irq_get_trigger_type(unsigned irq) { return find_line(irq) ? lines[irq].type : IRQ_TYPE_NONE; }

int irq_set_irq_type(unsigned irq, unsigned type) {
  if (!find_line(irq)) return -EINVAL;
  if (type == IRQ_TYPE_NONE || type == lines[irq].type) return 0;
  if (!gic_set_type(irq, type)) return -EINVAL;
  lines[irq].type = type;
  return 0;
}

std::vector<InterruptUse> interrupts_in_use() {
  std::vector<InterruptUse> used;
  for (unsigned irq = 0; irq < kIrqCount; ++irq) {
    const Line& line = lines[irq];
    if (line.actions.empty()) continue;
    std::string names;
    for (const Action& action : line.actions)
      names.append(names.empty() ? "" : ", ").append(action.name ? action.name : "");
    used.push_back({irq, line.count, line.type, names});
  }
  return used;
}

void suspend_interrupts(std::function<void()> on_wake) {
  wake_system = std::move(on_wake);
  for (unsigned irq = 0; irq < kIrqCount; ++irq) {
    Line& line = lines[irq];
    if (line.actions.empty() || line.actions.front().flags & IRQF_NO_SUSPEND) continue;
    line.suspended = true;
    line.armed_to_wake = line.wake_users;
    update_mask(irq);
    synchronize_irq(irq);
  }
}

void resume_interrupts() {
  for (unsigned irq = 0; irq < kIrqCount; ++irq) {
    lines[irq].suspended = false;
    lines[irq].armed_to_wake = false;
    update_mask(irq);
  }
}

}  // namespace drydock
