// Gives a controller's lines interrupts.
#include "drivers/frameworks/gpio/gpiolib.h"
#include "linux/bitmap.h"
#include "linux/gpio/machine.h"

namespace drydock {
namespace {

gpio_chip& chip_of(const irq_domain* domain) { return *static_cast<gpio_chip*>(domain->host_data); }

bool can_interrupt(const gpio_chip& gc, unsigned line) {
  return gpiochip_line_is_valid(&gc, line) &&
         (!gc.irq.valid_mask || test_bit(line, gc.irq.valid_mask));
}

int map_line(irq_domain* domain, unsigned irq, irq_hw_number_t line) {
  gpio_chip& gc = chip_of(domain);
  if (!can_interrupt(gc, line)) return -ENXIO;
  irq_set_chip_data(irq, &gc);
  irq_set_chip_and_handler(irq, gc.irq.chip, gc.irq.handler);
  irq_set_nested_thread(irq, gc.irq.threaded);
  return gc.irq.default_type ? irq_set_irq_type(irq, gc.irq.default_type) : 0;
}

const irq_domain_ops kDomainOps{.map = map_line, .xlate = irq_domain_xlate_twocell};

int line_to_irq(gpio_chip* gc, unsigned line) {
  return can_interrupt(*gc, line) ? static_cast<int>(irq_create_mapping(gc->irq.domain, line))
                                  : -ENXIO;
}

}  // namespace

int add_interrupts(gpio_chip& gc) {
  gpio_irq_chip& irqs = gc.irq;
  if (irqs.init_valid_mask) {
    if (!(irqs.valid_mask = all_valid(gc.ngpio))) return -ENOMEM;
    irqs.init_valid_mask(&gc, irqs.valid_mask, gc.ngpio);
  }
  if (const int error = irqs.init_hw ? irqs.init_hw(&gc) : 0) return error;
  if (!irqs.chip) return 0;
  if (irqs.parent_handler && gc.can_sleep) {
    dev_err(gc.parent, "a GPIO chip that sleeps cannot have a chained handler\n");
    return -EINVAL;
  }
  irqs.domain = irq_domain_create_simple(of_fwnode_handle(node_of(gc)), gc.ngpio, irqs.first,
                                         &kDomainOps, &gc);
  if (!irqs.domain) return -ENOMEM;
  gc.to_irq = line_to_irq;
  for (unsigned i = 0; irqs.parent_handler && i < irqs.num_parents; ++i) {
    void* data =
        irqs.per_parent_data ? irqs.parent_handler_data_array[i] : irqs.parent_handler_data;
    irq_set_chained_handler_and_data(irqs.parents[i], irqs.parent_handler, data ? data : &gc);
  }
  return 0;
}

void remove_interrupts(gpio_chip& gc) {
  gpio_irq_chip& irqs = gc.irq;
  if (irq_domain* domain = std::exchange(irqs.domain, nullptr);
      domain && !irqs.domain_is_allocated_externally) {
    for (unsigned i = 0; irqs.parent_handler && i < irqs.num_parents; ++i)
      irq_set_chained_handler_and_data(irqs.parents[i], nullptr, nullptr);
    irq_domain_remove(domain);
  }
  bitmap_free(std::exchange(irqs.valid_mask, nullptr));
}

int gpiochip_irqchip_add_domain(gpio_chip* gc, irq_domain* domain) {
  if (!domain) return -EINVAL;
  gc->irq.domain = domain;
  gc->irq.domain_is_allocated_externally = true;
  gc->to_irq = line_to_irq;
  return 0;
}

int gpiochip_lock_as_irq(gpio_chip* gc, unsigned line) {
  if (line >= gc->ngpio) return -EINVAL;
  gpio_desc& locked = gc->gpiodev->lines[line];
  if (!gc->can_sleep) gpiod_get_direction(&locked);
  if (locked.is_output && !(locked.wiring & GPIO_OPEN_DRAIN)) {
    dev_err(gc->parent, "line %u is an output, so it cannot be an interrupt\n", line);
    return -EIO;
  }
  locked.locked_as_irq = locked.irq_enabled = true;
  return 0;
}

void gpiochip_unlock_as_irq(gpio_chip* gc, unsigned line) {
  if (line >= gc->ngpio) return;
  gc->gpiodev->lines[line].locked_as_irq = gc->gpiodev->lines[line].irq_enabled = false;
}

void gpiochip_enable_irq(gpio_chip* gc, unsigned line) {
  if (!WARN(line >= gc->ngpio || !gc->gpiodev->lines[line].locked_as_irq,
            "line %u is not locked as an interrupt", line))
    gc->gpiodev->lines[line].irq_enabled = true;
}

void gpiochip_disable_irq(gpio_chip* gc, unsigned line) {
  if (line < gc->ngpio) gc->gpiodev->lines[line].irq_enabled = false;
}

int gpiochip_reqres_irq(gpio_chip* gc, unsigned line) {
  if (!try_module_get(gc->gpiodev->driver)) return -ENODEV;
  const int error = gpiochip_lock_as_irq(gc, line);
  if (error) module_put(gc->gpiodev->driver);
  return error;
}

void gpiochip_relres_irq(gpio_chip* gc, unsigned line) {
  gpiochip_unlock_as_irq(gc, line);
  module_put(gc->gpiodev->driver);
}

int gpiochip_irq_reqres(irq_data* data) {
  return gpiochip_reqres_irq(static_cast<gpio_chip*>(data->chip_data), data->hwirq);
}

void gpiochip_irq_relres(irq_data* data) {
  gpiochip_relres_irq(static_cast<gpio_chip*>(data->chip_data), data->hwirq);
}

}  // namespace drydock
