#include "kernel/irq/irq.h"

#include <algorithm>
#include <array>
#include <list>

#include "kernel/arch/arch.h"
#include "kernel/check/findings.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "kernel/sched/scheduler.h"
#include "linux/irq.h"
#include "linux/kthread.h"

namespace drydock {
namespace {

// This many deliveries with no pause between them mean that nothing is clearing the source.
constexpr int kStormLength = 100'000;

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
    action.thread_running = false;
    update_mask(action.irq);
    wake_up_all(&thread_finished);
  }
  set_current_state(TASK_RUNNING);
  return 0;
}

void dispatch(unsigned irq) {
  Line& line = lines[irq];
  if (std::exchange(line.armed_to_wake, false)) {
    update_mask(irq);
    return wake_system();
  }
  ++line.count;
  for (Action& action : line.actions) {
    const irqreturn_t result =
        action.handler ? action.handler(static_cast<int>(irq), action.dev_id) : IRQ_WAKE_THREAD;
    if (WARN(std::exchange(cpu.irqs_on, false), "handler %ps turned interrupts on", action.handler))
      continue;
    if (result != IRQ_WAKE_THREAD || !action.thread) continue;
    action.thread_due = true;
    wake_up_process(action.thread);
    update_mask(irq);
  }
}

void stop_storm(unsigned irq) {
  const Action& first = lines[irq].actions.front();
  report_at(reinterpret_cast<const void*>(first.handler), Kind::kIrqStorm,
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
  cpu.irqs_on = false;
  cpu.preempt_count += HARDIRQ_OFFSET;
  cpu.clock->advance(cost::kInterruptEntry);
  for (int deliveries = 1; cpu.irq_asserted; ++deliveries) {
    const std::optional<unsigned> irq = gic_acknowledge();
    if (!irq) break;
    dispatch(*irq);
    if (deliveries % kStormLength == 0 && !lines[*irq].actions.empty()) stop_storm(*irq);
    gic_end(*irq);
  }
  cpu.preempt_count -= HARDIRQ_OFFSET;
  cpu.irqs_on = true;
  if (cpu.softirqs_pending && !in_interrupt_context()) run_softirqs();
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
  if (thread_fn) {
    action.thread = kthread_create(run_thread, &action, "irq/%u-%s", irq, name);
    if (IS_ERR(action.thread)) return -ENOMEM;
    sched_set_fifo(action.thread);
  }
  if (line->actions.empty()) line->disabled = flags & IRQF_NO_AUTOEN ? 1 : 0;
  line->actions.splice(line->actions.end(), added);
  update_mask(irq);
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
