// Handlers: installing them, and running them in hard interrupts and in threads.
#include "kernel/irq/irq.h"

#include "kernel/arch/arch.h"
#include "kernel/check/findings.h"
#include "kernel/check/site.h"
#include "kernel/check/watchdog.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/trace_events.h"
#include "kernel/irq/line.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "kernel/sched/scheduler.h"
#include "linux/irqdomain.h"
#include "linux/kthread.h"
#include "linux/pm_runtime.h"

namespace drydock {
namespace {

// This many deliveries with no other sign of life mean that nothing is clearing the source. The
// driver may well be masking and unmasking it in between, as it does for NAPI.
constexpr int kStormLength = 20'000;

DECLARE_WAIT_QUEUE_HEAD(thread_finished);
std::function<void()> wake_system;

template <class Visit>
void for_each_line_with_handlers(Visit visit) {
  for (unsigned irq = 0; irq < line_limit(); ++irq) {
    if (Line* line = find_line(irq); line && !line->actions.empty()) visit(*line);
  }
}

void run_thread_function(IrqAction& action) {
  action.thread_running = true;
  action.thread_due = false;
  action.thread_fn(static_cast<int>(action.irq), action.dev_id);
  notify(event::CallbackReturned{});
  action.thread_running = false;
  wake_up_all(&thread_finished);
}

int run_thread(void* data) {
  IrqAction& action = *static_cast<IrqAction*>(data);
  for (;;) {
    set_current_state(TASK_INTERRUPTIBLE);
    if (kthread_should_stop() && !action.thread_due) break;
    if (!action.thread_due) schedule();
    set_current_state(TASK_RUNNING);
    if (!action.thread_due) continue;
    run_thread_function(action);
    Line& line = *find_line(action.irq);
    const ChipBusLock lock(line);
    update_mask(line);
  }
  set_current_state(TASK_RUNNING);
  return 0;
}

void run_handler(Line& line, IrqAction& action) {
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
  update_mask(line);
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

void stop_any_storm(Line& line) {
  if (std::exchange(line.signs_of_life, signs_of_life()) != signs_of_life()) return;
  const void* code = reinterpret_cast<const void*>(line.handle_irq);
  const char* name = "chained";
  if (!line.actions.empty()) {
    const IrqAction& first = line.actions.front();
    code = reinterpret_cast<const void*>(first.handler ? first.handler : first.thread_fn);
    name = first.name;
    // The system's timer may rightly keep a busy CPU company for that long.
    if (first.flags & IRQF_NO_SUSPEND && is_kernel_code(code)) return;
  }
  report_at(code, Kind::kIrqStorm, "interrupt %u (%s) is never cleared; it is now disabled",
            line.irq_data.irq, name);
  ++line.disabled;
  update_mask(line);
}

// A line below a chained one is to be blamed first, so the chained one is given longer.
void count_delivery(Line& line, int storm_length = kStormLength) {
  if (++line.count % storm_length == 0) [[unlikely]]
    stop_any_storm(line);
}

void serve_missed_edges(tasklet_struct* /*tasklet*/) {
  for_each_line_with_handlers([](Line& line) {
    if (line.state == Line::kOpen && std::exchange(line.missed_edge, false))
      in_hard_interrupt([&line] { serve(line); });
  });
}

DECLARE_TASKLET(resender, serve_missed_edges);

int check_request(const Line& line, const IrqAction& action) {
  if (!action.handler && !action.thread_fn) return -EINVAL;
  if (line.chained || line.status & IRQ_NOREQUEST) return -EINVAL;
  if (!line.irq_data.chip) return -ENOSYS;
  if (action.flags & IRQF_SHARED && (!action.dev_id || action.flags & IRQF_NO_AUTOEN))
    return -EINVAL;
  if (line.status & IRQ_NESTED_THREAD) {
    if (!action.thread_fn) return -EINVAL;
  } else if (!action.handler && !(action.flags & IRQF_ONESHOT) &&
             !(line.irq_data.chip->flags & IRQCHIP_ONESHOT_SAFE)) {
    pr_err("irq %u: %s has no hard handler to quiet the device, so it needs IRQF_ONESHOT\n",
           action.irq, action.name);
    return -EINVAL;
  }
  if (line.actions.empty()) return 0;
  const IrqAction& other = line.actions.front();
  if (other.flags & action.flags & IRQF_SHARED && !((other.flags ^ action.flags) & IRQF_ONESHOT))
    return 0;
  pr_err("irq %u: %s cannot share it with %s\n", action.irq, action.name, other.name);
  return -EBUSY;
}

device* controller_of(const Line& line) {
  return line.irq_data.domain ? line.irq_data.domain->pm_dev : nullptr;
}

// Readies the chip for the line's first handler, and puts `added` on the line.
int install(Line& line, std::list<IrqAction>& added) {
  const ChipBusLock lock(line);
  const unsigned long flags = added.front().flags;
  if (irq_data& data = line.irq_data; line.actions.empty()) {
    if (const int error =
            data.chip->irq_request_resources ? data.chip->irq_request_resources(&data) : 0)
      return error;
    const unsigned asked = flags & IRQF_TRIGGER_MASK;
    // The GIC has already been told what the device tree says.
    const bool is_set = !data.domain && (!asked || asked == data.trigger);
    if (const int error = is_set ? 0 : set_trigger(line, asked ? asked : data.trigger)) {
      line.tell_chip(&irq_chip::irq_release_resources);
      return error;
    }
    line.disabled = flags & IRQF_NO_AUTOEN || line.status & IRQ_NOAUTOEN;
    line.missed_edge = false;
  }
  line.actions.splice(line.actions.end(), added);
  update_mask(line);
  return 0;
}

void change_depth(unsigned irq, int change) {
  Line* line = find_line(irq);
  if (!line || WARN(line->disabled + change < 0, "unbalanced enable for interrupt %u", irq)) return;
  const ChipBusLock lock(*line);
  line->disabled += change;
  update_mask(*line);
}

bool is_nested(unsigned irq) {
  const Line* line = find_line(irq);
  return line && line->status & IRQ_NESTED_THREAD;
}

struct ManagedIrq {
  unsigned irq;
  void* dev_id;
  bool operator==(const ManagedIrq&) const = default;
  void release() const { free_irq(irq, dev_id); }
};

}  // namespace

void serve(Line& line) {
  if (line.armed_to_wake || line.irq_data.disabled) [[unlikely]] {
    // The GIC keeps an edge only until it is taken, and a level comes again by itself.
    line.missed_edge = line.irq_data.trigger & IRQ_TYPE_EDGE_BOTH;
    if (!std::exchange(line.armed_to_wake, false)) return;
    update_mask(line);
    return wake_system();
  }
  notify(event::Entered{event::Entered::kInterrupt, line.irq_data.irq});
  for (IrqAction& action : line.actions) run_handler(line, action);
  notify(event::Left{});
  count_delivery(line);
}

void resend_missed_edges() { tasklet_schedule(&resender); }

void handle_nested_irq(unsigned irq) {
  might_sleep();
  Line* line = find_line(irq);
  if (!line || line->irq_data.disabled) return;
  ++line->count;
  for (IrqAction& action : line->actions) run_thread_function(action);
}

void take_interrupts() {
  if (cpu.leaves_interrupts_to_second()) return;
  in_hard_interrupt([] {
    while (cpu.irq_asserted) {
      const std::optional<unsigned> irq = gic_acknowledge();
      if (!irq) break;
      if (Line& line = *find_line(*irq); line.chained) [[unlikely]] {
        line.handle_irq(&line);
        notify(event::CallbackReturned{});
        count_delivery(line, 3 * kStormLength);
      } else {
        serve(line);
      }
      gic_end(*irq);
    }
  });
}

void take_spurious_interrupt(unsigned irq) {
  Line& line = *find_line(irq);
  if (cpu.irqs_on && line.state == Line::kOpen && !is_nested(irq))
    in_hard_interrupt([&line] { serve(line); });
}

int request_threaded_irq(unsigned irq, irq_handler_t handler, irq_handler_t thread_fn,
                         unsigned long flags, const char* name, void* dev_id) {
  might_sleep();
  Line* line = find_line(irq);
  if (!line) return irq == IRQ_NOTCONNECTED ? -ENOTCONN : -EINVAL;
  std::list<IrqAction> added{{irq, handler, thread_fn, flags, name, dev_id}};
  IrqAction& action = added.front();
  if (const int error = check_request(*line, action)) return error;
  if (should_fail("a request for an interrupt")) return -ENOMEM;
  if (thread_fn && !is_nested(irq)) {
    action.thread = kthread_create(run_thread, &action, "irq/%u-%s", irq, name);
    if (IS_ERR(action.thread)) return -ENOMEM;
    sched_set_fifo(action.thread);
  }
  device* controller = controller_of(*line);
  if (controller) pm_runtime_get_sync(controller);
  if (const int error = install(*line, added)) {
    if (controller) pm_runtime_put(controller);
    if (action.thread) kthread_stop(action.thread);
    return error;
  }
  notify(event::Acquired{event::Acquired::kInterrupt, &action, "an interrupt handler", nullptr,
                         dev_id});
  notify(event::InterruptRequested{irq});
  return 0;
}

int request_any_context_irq(unsigned irq, irq_handler_t handler, unsigned long flags,
                            const char* name, void* dev_id) {
  const bool nested = is_nested(irq);
  const int error = request_threaded_irq(irq, nested ? nullptr : handler,
                                         nested ? handler : nullptr, flags, name, dev_id);
  return error ? error : nested ? IRQC_IS_NESTED : IRQC_IS_HARDIRQ;
}

const void* free_irq(unsigned irq, void* dev_id) {
  might_sleep();
  Line* line = find_line(irq);
  if (!line) return nullptr;
  const auto action = std::ranges::find(line->actions, dev_id, &IrqAction::dev_id);
  if (WARN(action == line->actions.end(), "freeing interrupt %u, which is already free", irq)) {
    return nullptr;
  }
  notify(event::InterruptFreeing{irq});
  notify(event::Released{&*action});
  // A nested handler runs on its parent's walk of the list.
  if (!action->thread) wait_until(thread_finished, [&] { return !action->thread_busy(); });
  std::list<IrqAction> removed;
  {
    const ChipBusLock lock(*line);
    removed.splice(removed.end(), line->actions, action);
    update_mask(*line);
    if (line->actions.empty()) line->tell_chip(&irq_chip::irq_release_resources);
  }
  if (action->thread) {
    wait_until(thread_finished, [&] { return !action->thread_busy(); });
    kthread_stop(action->thread);
  }
  if (device* controller = controller_of(*line)) pm_runtime_put(controller);
  return action->name;
}

int devm_request_threaded_irq(device* dev, unsigned irq, irq_handler_t handler,
                              irq_handler_t thread_fn, unsigned long flags, const char* name,
                              void* dev_id) {
  const int error =
      request_threaded_irq(irq, handler, thread_fn, flags, name ? name : dev_name(dev), dev_id);
  return error ? error : manage(dev, ManagedIrq{irq, dev_id});
}

int devm_request_any_context_irq(device* dev, unsigned irq, irq_handler_t handler,
                                 unsigned long flags, const char* name, void* dev_id) {
  const int kind =
      request_any_context_irq(irq, handler, flags, name ? name : dev_name(dev), dev_id);
  return kind >= 0 && manage(dev, ManagedIrq{irq, dev_id}) ? -ENOMEM : kind;
}

void devm_free_irq(device* dev, unsigned irq, void* dev_id) {
  release_managed(dev, ManagedIrq{irq, dev_id});
}

void disable_irq_nosync(unsigned irq) { change_depth(irq, 1); }
void enable_irq(unsigned irq) { change_depth(irq, -1); }

void disable_irq(unsigned irq) {
  disable_irq_nosync(irq);
  synchronize_irq(irq);
}

void synchronize_irq(unsigned irq) {
  const Line* line = find_line(irq);
  if (!line) return;
  wait_until(thread_finished,
             [line] { return std::ranges::none_of(line->actions, &IrqAction::thread_busy); });
}

std::vector<InterruptUse> interrupts_in_use() {
  std::vector<InterruptUse> used;
  for_each_line_with_handlers([&used](const Line& line) {
    std::string names;
    for (const IrqAction& action : line.actions)
      names.append(names.empty() ? "" : ", ").append(action.name ? action.name : "");
    used.push_back({line.irq_data.irq, line.count, line.irq_data.trigger, names});
  });
  return used;
}

void suspend_interrupts(std::function<void()> on_wake) {
  wake_system = std::move(on_wake);
  for_each_line_with_handlers([](Line& line) {
    if (line.actions.front().flags & IRQF_NO_SUSPEND || line.status & IRQ_NESTED_THREAD) return;
    line.suspended = true;
    line.armed_to_wake = line.wake_users;
    update_mask(line);
    synchronize_irq(line.irq_data.irq);
  });
}

void resume_interrupts() {
  for_each_line_with_handlers([](Line& line) {
    line.suspended = line.armed_to_wake = false;
    update_mask(line);
  });
}

}  // namespace drydock
