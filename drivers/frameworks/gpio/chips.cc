// Adding and removing controllers.
#include <algorithm>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/gpio/gpiolib.h"
#include "linux/bitmap.h"
#include "linux/gpio/machine.h"

namespace drydock {
namespace {

constexpr int kFirstDynamicNumber = 512;

const gpio_device* chip_overlapping(int base, int count) {
  for (const gpio_device& each : gpio_devices) {
    if (each.chip && each.base < base + count && base < each.base + each.chip->ngpio) return &each;
  }
  return nullptr;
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
  if (const int error = gc.add_pin_ranges && !of_property_present(node_of(gc), "gpio-ranges")
                            ? gc.add_pin_ranges(&gc)
                            : read_pin_ranges(gc))
    return error;
  for (const device_node* hog = node_of(gc) ? node_of(gc)->child : nullptr; hog;
       hog = hog->sibling) {
    if (!of_device_is_available(hog) || !of_property_present(hog, "gpio-hog")) continue;
    if (const int error = claim_hogs(gc, *hog)) return error;
  }
  const int error = add_interrupts(gc);
  return error ? error : publish(*gc.gpiodev);
}

}  // namespace

device_node* node_of(const gpio_chip& gc) {
  return to_of_node(gc.fwnode ? gc.fwnode : gc.parent ? dev_fwnode(gc.parent) : nullptr);
}

unsigned long* all_valid(unsigned count) {
  unsigned long* mask = bitmap_zalloc(count, GFP_KERNEL);
  if (mask) bitmap_fill(mask, count);
  return mask;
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

  gpio_devices.remove_if([](const gpio_device& old) {
    return !old.chip &&
           std::ranges::none_of(old.lines, [](auto& line) { return line.user.has_value(); });
  });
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
  gpiochip_remove_pin_ranges(gc);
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
