// Interrupt numbers, and what is said to the chip behind each.
#include <array>
#include <memory>
#include <vector>

#include "kernel/arch/arch.h"
#include "kernel/core/events.h"
#include "kernel/irq/line.h"
#include "kernel/model/managed.h"
#include "linux/irqchip/chained_irq.h"

namespace drydock {
namespace {

constexpr unsigned kMostLines = 4096;

irq_chip gic_chip{
    .name = "GIC",
    .irq_unmask = [](irq_data* data) { gic_set_masked(data->irq, false); },
    .irq_mask = [](irq_data* data) { gic_set_masked(data->irq, true); },
    // take_interrupts() ends each of its interrupts itself.
    .irq_eoi = [](irq_data*) {},
    .irq_set_type = [](irq_data* data,
                       unsigned type) { return gic_set_type(data->irq, type) ? 0 : -EINVAL; },
    .flags = IRQCHIP_SKIP_SET_WAKE};

// The GIC's come into being at their first use, and the others when a controller asks for them.
std::vector<std::unique_ptr<Line>> lines(kIrqCount);

Line* add_line(unsigned irq, irq_chip* chip, irq_flow_handler_t flow) {
  lines[irq] = std::make_unique<Line>();
  lines[irq]->irq_data = {
      .irq = irq, .hwirq = chip ? irq : 0, .chip = chip, .disabled = true, .masked = true};
  lines[irq]->handle_irq = flow;
  return lines[irq].get();
}

Line& line_of(irq_desc* desc) { return *static_cast<Line*>(desc); }

Line::State wanted_state(const Line& line) {
  if (line.actions.empty() && !line.chained) return Line::kShutDown;
  if (!line.armed_to_wake && (line.disabled || line.suspended))
    return line.state == Line::kShutDown ? Line::kShutDown : Line::kDisabled;
  const bool held_for_thread = std::ranges::any_of(line.actions, [](const IrqAction& action) {
    return action.flags & IRQF_ONESHOT && action.thread_busy();
  });
  return line.in_level_flow || held_for_thread ? Line::kHeld : Line::kOpen;
}

void open(Line& line, Line::State from) {
  if (from == Line::kShutDown && line.irq_data.chip && line.irq_data.chip->irq_startup) {
    line.irq_data.chip->irq_startup(&line.irq_data);
  } else if (from == Line::kHeld || !line.tell_chip(&irq_chip::irq_enable)) {
    line.tell_chip(&irq_chip::irq_unmask);
  }
}

void close(Line& line, Line::State from, Line::State to) {
  if (to == Line::kShutDown && line.tell_chip(&irq_chip::irq_shutdown)) return;
  if (to != Line::kHeld && from != Line::kDisabled && line.tell_chip(&irq_chip::irq_disable))
    return;
  if (from == Line::kOpen) line.tell_chip(&irq_chip::irq_mask);
}

template <class Change>
int change_line(unsigned irq, Change change) {
  Line* line = find_line(irq);
  if (line) change(*line);
  return line ? 0 : -EINVAL;
}

struct ManagedNumbers {
  unsigned first;
  unsigned count;
  void release() const { irq_free_descs(first, count); }
};

}  // namespace

irq_chip dummy_irq_chip{.name = "dummy", .flags = IRQCHIP_SKIP_SET_WAKE};

Line* find_line(unsigned irq) {
  if (irq >= lines.size()) return nullptr;
  if (lines[irq]) [[likely]]
    return lines[irq].get();
  return irq && irq < kIrqCount ? add_line(irq, &gic_chip, nullptr) : nullptr;
}

unsigned line_limit() { return lines.size(); }

void update_mask(Line& line) {
  const Line::State to = wanted_state(line);
  const Line::State from = std::exchange(line.state, to);
  if (from == to) return;
  const IrqsOff irqs_off;
  line.irq_data.disabled = to < Line::kHeld;
  line.irq_data.masked = to != Line::kOpen;
  const bool enabling = to > from;
  if (enabling) open(line, from);
  if (to != Line::kOpen) close(line, enabling ? Line::kOpen : from, to);
  if (to == Line::kOpen && line.missed_edge) resend_missed_edges();
}

int set_trigger(Line& line, unsigned type) {
  irq_data& data = line.irq_data;
  if (type == IRQ_TYPE_NONE || !data.chip || !data.chip->irq_set_type) return 0;
  const IrqsOff irqs_off;
  const bool masks = data.chip->flags & IRQCHIP_SET_TYPE_MASKED && line.state == Line::kOpen;
  if (masks) line.tell_chip(&irq_chip::irq_mask);
  const int result = data.chip->irq_set_type(&data, type);
  if (masks) line.tell_chip(&irq_chip::irq_unmask);
  if (result >= 0) data.trigger = type;
  return std::min(result, 0);
}

int irq_set_irq_type(unsigned irq, unsigned type) {
  Line* line = find_line(irq);
  if (!line) return -EINVAL;
  const ChipBusLock lock(*line);
  return set_trigger(*line, type & IRQ_TYPE_SENSE_MASK);
}

u32 irq_get_trigger_type(unsigned irq) {
  const Line* line = find_line(irq);
  return line ? line->irq_data.trigger : IRQ_TYPE_NONE;
}

int irq_set_irq_wake(unsigned irq, unsigned on) {
  Line* line = find_line(irq);
  if (!line) return -EINVAL;
  if (WARN(!on && !line->wake_users, "unbalanced wake disable for interrupt %u", irq)) return 0;
  const irq_chip* chip = line->irq_data.chip;
  if (line->wake_users == !on && !(chip && chip->flags & IRQCHIP_SKIP_SET_WAKE)) {
    const ChipBusLock lock(*line);
    if (const int error =
            chip && chip->irq_set_wake ? chip->irq_set_wake(&line->irq_data, on) : -ENXIO)
      return error;
  }
  line->wake_users += on ? 1 : -1;
  line->irq_data.wakes = line->wake_users;
  return 0;
}

int irq_alloc_descs(int irq, unsigned from, unsigned count, int /*node*/) {
  might_sleep();
  if (!count || count > kMostLines) return -EINVAL;
  unsigned first = irq >= 0 ? irq : std::max(from, kIrqCount);
  for (unsigned each = first; each < std::min(first + count, line_limit()); ++each) {
    if (each >= kIrqCount && !lines[each]) continue;
    if (irq >= 0) return -EEXIST;
    first = each + 1;
  }
  if (first > kMostLines - count || should_fail("an allocation of interrupt numbers"))
    return -ENOMEM;
  lines.resize(std::max(first + count, line_limit()));
  for (unsigned each = first; each < first + count; ++each) add_line(each, nullptr, handle_bad_irq);
  return static_cast<int>(first);
}

int devm_irq_alloc_descs(device* dev, int irq, unsigned from, unsigned count, int node) {
  const int first = irq_alloc_descs(irq, from, count, node);
  return first >= 0 && manage(dev, ManagedNumbers{static_cast<unsigned>(first), count}) ? -ENOMEM
                                                                                        : first;
}

void irq_free_descs(unsigned first, unsigned count) {
  for (unsigned irq = std::max(first, kIrqCount); irq < std::min(first + count, line_limit());
       ++irq) {
    // A user that outlives the controller keeps the number, with nothing behind it.
    if (lines[irq] && !lines[irq]->actions.empty()) {
      lines[irq]->irq_data = {.irq = irq};
    } else {
      lines[irq].reset();
    }
  }
}

irq_desc* irq_to_desc(unsigned irq) { return find_line(irq); }

irq_data* irq_get_irq_data(unsigned irq) {
  Line* line = find_line(irq);
  return line ? &line->irq_data : nullptr;
}

int irq_set_chip(unsigned irq, const irq_chip* chip) {
  return change_line(irq, [=](Line& line) { line.irq_data.chip = const_cast<irq_chip*>(chip); });
}
int irq_set_chip_data(unsigned irq, void* data) {
  return change_line(irq, [=](Line& line) { line.irq_data.chip_data = data; });
}
int irq_set_handler_data(unsigned irq, void* data) {
  return change_line(irq, [=](Line& line) { line.handler_data = data; });
}
void irq_set_handler(unsigned irq, irq_flow_handler_t flow) {
  change_line(irq, [=](Line& line) { line.handle_irq = flow ? flow : handle_bad_irq; });
}
void irq_modify_status(unsigned irq, unsigned long clear, unsigned long set) {
  change_line(irq, [=](Line& line) { line.status = (line.status & ~clear) | set; });
}

void irq_set_chip_and_handler(unsigned irq, const irq_chip* chip, irq_flow_handler_t flow) {
  irq_set_chip(irq, chip);
  irq_set_handler(irq, flow);
}

void irq_set_chained_handler_and_data(unsigned irq, irq_flow_handler_t flow, void* data) {
  irq_set_handler_data(irq, data);
  irq_set_chained_handler(irq, flow);
}

void irq_set_chained_handler(unsigned irq, irq_flow_handler_t flow) {
  Line* line = find_line(irq);
  if (!line) return;
  if (std::exchange(line->chained, flow != nullptr)) notify(event::Released{line});
  if (flow) notify(event::Acquired{event::Acquired::kRegistration, line, "a chained handler"});
  const ChipBusLock lock(*line);
  line->handle_irq = flow ? flow : irq < kIrqCount ? nullptr : handle_bad_irq;
  line->disabled = 0;
  update_mask(*line);
}

void chained_irq_enter(irq_chip* chip, irq_desc* desc) {
  Line& line = line_of(desc);
  if (chip->irq_eoi || line.tell_chip(&irq_chip::irq_mask_ack)) return;
  line.tell_chip(&irq_chip::irq_mask);
  line.tell_chip(&irq_chip::irq_ack);
}

void chained_irq_exit(irq_chip* /*chip*/, irq_desc* desc) {
  if (!line_of(desc).tell_chip(&irq_chip::irq_eoi)) line_of(desc).tell_chip(&irq_chip::irq_unmask);
}

void handle_level_irq(irq_desc* desc) {
  Line& line = line_of(desc);
  if (line.state == Line::kOpen) line.state = Line::kHeld;
  line.in_level_flow = line.irq_data.masked = true;
  if (!line.tell_chip(&irq_chip::irq_mask_ack)) {
    line.tell_chip(&irq_chip::irq_mask);
    line.tell_chip(&irq_chip::irq_ack);
  }
  serve(line);
  line.in_level_flow = false;
  update_mask(line);
}

void handle_edge_irq(irq_desc* desc) {
  line_of(desc).tell_chip(&irq_chip::irq_ack);
  serve(line_of(desc));
}

void handle_fasteoi_irq(irq_desc* desc) {
  serve(line_of(desc));
  line_of(desc).tell_chip(&irq_chip::irq_eoi);
}

void handle_simple_irq(irq_desc* desc) { serve(line_of(desc)); }

void handle_bad_irq(irq_desc* desc) {
  pr_err_ratelimited("unexpected interrupt %u, which has no flow\n", desc->irq_data.irq);
}

int generic_handle_irq(unsigned irq) {
  Line* line = find_line(irq);
  if (!line) return -EINVAL;
  if (WARN(cpu.irqs_on,
           "generic_handle_irq() needs interrupts off; a thread is to use "
           "handle_nested_irq()"))
    return -EPERM;
  line->handle_irq ? line->handle_irq(line) : serve(*line);
  return 0;
}

int generic_handle_irq_safe(unsigned irq) {
  const IrqsOff irqs_off;
  return generic_handle_irq(irq);
}

}  // namespace drydock
