// Adding and removing controllers, and giving their lines interrupts.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/gpio/gpiolib.h"
#include "linux/bitmap.h"
#include "linux/gpio/machine.h"

namespace drydock {
namespace {

constexpr int kFirstDynamicNumber = 512;

device_node* node_of(const gpio_chip& gc) {
  return to_of_node(gc.fwnode ? gc.fwnode : gc.parent ? dev_fwnode(gc.parent) : nullptr);
}

const gpio_device* chip_overlapping(int base, int count) {
  for (const gpio_device& each : gpio_devices) {
    if (each.chip && each.base < base + count && base < each.base + each.chip->ngpio) return &each;
  }
  return nullptr;
}

unsigned long* all_valid(unsigned count) {
  unsigned long* mask = bitmap_zalloc(count, GFP_KERNEL);
  if (mask) bitmap_fill(mask, count);
  return mask;
}

int find_valid_lines(gpio_chip& gc) {
  const char* const kReserved = "gpio-reserved-ranges";
  if (!gc.init_valid_mask && !of_property_present(node_of(gc), kReserved)) return 0;
  if (!(gc.valid_mask = all_valid(gc.ngpio))) return -ENOMEM;
  u32 first = 0;
  u32 count = 0;
  for (u32 cell = 0; !of_property_read_u32_index(node_of(gc), kReserved, cell, &first) &&
                     !of_property_read_u32_index(node_of(gc), kReserved, cell + 1, &count);
       cell += 2) {
    if (first < gc.ngpio && count <= gc.ngpio - first) bitmap_clear(gc.valid_mask, first, count);
  }
  return gc.init_valid_mask ? gc.init_valid_mask(&gc, gc.valid_mask, gc.ngpio) : 0;
}

int claim_hogs(gpio_chip& gc, const device_node& hog) {
  const gpiod_flags flags = of_property_present(&hog, "output-high")  ? GPIOD_OUT_HIGH
                            : of_property_present(&hog, "output-low") ? GPIOD_OUT_LOW
                                                                      : GPIOD_IN;
  const char* name = hog.name;
  of_property_read_string(&hog, "line-name", &name);
  of_phandle_args specifier{node_of(gc), static_cast<int>(gc.of_gpio_n_cells)};
  for (u32 cell = 0;;) {
    for (u32& each : std::span(specifier.args, specifier.args_count)) {
      if (of_property_read_u32_index(&hog, "gpios", cell++, &each)) return 0;
    }
    unsigned long wiring = 0;
    gpio_desc* line = translate_gpio(specifier, wiring);
    if (const int error = IS_ERR(line) ? PTR_ERR_OR_ZERO(line) : claim(*line, name, wiring, flags))
      return error;
  }
}

int set_up(gpio_chip& gc) {
  if (const int error = find_valid_lines(gc)) return error;
  for (gpio_desc& line : gc.gpiodev->lines) {
    line.is_output = gc.get_direction && gpiochip_line_is_valid(&gc, line.offset)
                         ? gc.get_direction(&gc, line.offset) == GPIO_LINE_DIRECTION_OUT
                         : !gc.direction_input;
  }
  if (const int error = gc.add_pin_ranges ? gc.add_pin_ranges(&gc) : 0) return error;
  for (const device_node* hog = node_of(gc) ? node_of(gc)->child : nullptr; hog;
       hog = hog->sibling) {
    if (!of_device_is_available(hog) || !of_property_present(hog, "gpio-hog")) continue;
    if (const int error = claim_hogs(gc, *hog)) return error;
  }
  const int error = add_interrupts(gc);
  return error ? error : publish(*gc.gpiodev);
}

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

gpio_desc* translate_gpio(const of_phandle_args& specifier, unsigned long& wiring) {
  for (gpio_device& each : gpio_devices) {
    gpio_chip* gc = each.chip;
    if (!gc || node_of(*gc) != specifier.np) continue;
    u32 flags = specifier.args_count > 1 ? specifier.args[1] : 0;
    const int offset =
        gc->of_xlate ? gc->of_xlate(gc, &specifier, &flags) : static_cast<int>(specifier.args[0]);
    if (offset < 0 && gc->of_xlate) continue;  // One node may be several chips.
    if (offset < 0 || offset >= gc->ngpio) return error_pointer(-EINVAL);
    // A specifier has one bit for single-ended and one for which end, where a table has one each.
    wiring = flags & ~(GPIO_OPEN_DRAIN | GPIO_OPEN_SOURCE);
    if (flags & 2) wiring |= flags & 4 ? GPIO_OPEN_DRAIN : GPIO_OPEN_SOURCE;
    return &each.lines[offset];
  }
  return error_pointer(-EPROBE_DEFER);
}

int gpiochip_get_ngpios(gpio_chip* gc, device* /*dev*/) {
  if (u32 count = 0; !gc->ngpio && !of_property_read_u32(node_of(*gc), "ngpios", &count))
    gc->ngpio = count;
  return gc->ngpio ? 0 : -EINVAL;
}

int gpiochip_add_data(gpio_chip* gc, void* data) {
  might_sleep();
  if (gpiochip_get_ngpios(gc, gc->parent) || gc->of_gpio_n_cells > MAX_PHANDLE_ARGS) return -EINVAL;
  if (gc->base >= 0 && chip_overlapping(gc->base, gc->ngpio)) return -EBUSY;
  if (should_fail("a registration")) return -ENOMEM;
  if (gc->base < 0) gc->base = kFirstDynamicNumber;
  while (const gpio_device* other = chip_overlapping(gc->base, gc->ngpio))
    gc->base = other->base + other->chip->ngpio;
  if (!gc->of_gpio_n_cells) gc->of_gpio_n_cells = 2;

  module* driver = gc->parent && gc->parent->driver ? gc->parent->driver->owner : gc->owner;
  gc->gpiodev = &gpio_devices.emplace_back(gpio_device{gc, data, driver, gc->base});
  gc->gpiodev->lines.reserve(gc->ngpio);
  for (unsigned line = 0; line < gc->ngpio; ++line)
    gc->gpiodev->lines.push_back({gc->gpiodev, line});
  note_registered(gc, "a GPIO chip", gc->parent);
  const int error = set_up(*gc);
  if (error) gpiochip_remove(gc);
  return error;
}

int devm_gpiochip_add_data(device* dev, gpio_chip* gc, void* data) {
  return manage_registration<gpiochip_remove>(dev, gc, gpiochip_add_data(gc, data));
}

void gpiochip_remove(gpio_chip* gc) {
  might_sleep();
  withdraw(*gc->gpiodev);
  for (gpio_desc& line : gc->gpiodev->lines) {
    if (line.is_hog) gpiod_put(&line);
  }
  remove_interrupts(*gc);
  bitmap_free(std::exchange(gc->valid_mask, nullptr));
  gc->gpiodev->chip = nullptr;
  notify(event::Released{gc});
}

void* gpiochip_get_data(gpio_chip* gc) { return gc->gpiodev->data; }

bool gpiochip_line_is_valid(const gpio_chip* gc, unsigned line) {
  return !gc->valid_mask || test_bit(line, gc->valid_mask);
}

gpio_chip* gpiod_to_chip(const gpio_desc* line) { return line ? line->owner->chip : nullptr; }

char* gpiochip_dup_line_label(gpio_chip* gc, unsigned line) {
  if (line >= gc->ngpio || !gc->gpiodev->lines[line].user) return nullptr;
  char* copy = kstrdup(gc->gpiodev->lines[line].user->c_str(), GFP_KERNEL);
  return copy ? copy : error_pointer(-ENOMEM);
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

bool gpiochip_line_is_open_drain(gpio_chip* gc, unsigned line) {
  return line < gc->ngpio && gc->gpiodev->lines[line].wiring & GPIO_OPEN_DRAIN;
}

bool gpiochip_line_is_open_source(gpio_chip* gc, unsigned line) {
  return line < gc->ngpio && gc->gpiodev->lines[line].wiring & GPIO_OPEN_SOURCE;
}

bool gpiochip_line_is_persistent(gpio_chip* gc, unsigned line) {
  return line < gc->ngpio && !(gc->gpiodev->lines[line].wiring & GPIO_TRANSITORY);
}

}  // namespace drydock
