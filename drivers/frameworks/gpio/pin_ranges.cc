// Which pin of a pin controller is behind a line, and telling that controller of the line's use.
#include <algorithm>
#include <span>

#include "drivers/frameworks/gpio/gpiolib.h"
#include "drivers/frameworks/pinctrl.h"
#include "linux/pinctrl/consumer.h"

namespace drydock {
namespace {

struct Pin {
  pinctrl_dev* controller = nullptr;  // Null if the line has no pin.
  pinctrl_gpio_range* range = nullptr;
  unsigned number = 0;

  const pinmux_ops& mux() const { return *controller->desc->pmxops; }
};

Pin pin_behind(const gpio_chip& gc, unsigned line) {
  for (auto& [node, range] : gc.gpiodev->pin_ranges) {
    if (line - range.id < range.npins)
      return {pin_controller_at(node), &range, range.pin_base + line - range.id};
  }
  return {};
}

int add_range(gpio_chip& gc, const pinctrl_dev* controller, unsigned line, unsigned pin,
              unsigned count) {
  if (!controller) return -EPROBE_DEFER;
  gc.gpiodev->pin_ranges.push_back({controller->dev->of_node,
                                    {.name = gc.label,
                                     .id = line,
                                     .base = gc.base + line,
                                     .pin_base = pin,
                                     .npins = count,
                                     .gc = &gc}});
  return 0;
}

int set_direction(const gpio_chip& gc, unsigned line, bool input) {
  const Pin pin = pin_behind(gc, line);
  if (!pin.controller) return -EPROBE_DEFER;
  const auto tell = pin.mux().gpio_set_direction;
  return tell ? tell(pin.controller, pin.range, pin.number, input) : 0;
}

}  // namespace

int read_pin_ranges(gpio_chip& gc) {
  of_phandle_args entry{};
  for (int i = 0; !of_parse_phandle_with_fixed_args(node_of(gc), "gpio-ranges", 3, i, &entry);
       ++i) {
    of_node_put(entry.np);
    if (!entry.args[2]) {
      dev_err(gc.parent, "gpio-ranges must count its pins, and cannot name a group\n");
      return -EINVAL;
    }
    // Several chips may share a node, and each takes the part that covers its own lines.
    const u32 first = std::max<u32>(entry.args[0], gc.offset);
    const u32 end = std::min<u32>(entry.args[0] + entry.args[2], gc.offset + gc.ngpio);
    if (first >= end) continue;
    if (const int error = add_range(gc, pin_controller_at(entry.np), first - gc.offset,
                                    entry.args[1] + first - entry.args[0], end - first))
      return error;
  }
  return 0;
}

int gpiochip_add_pin_range(gpio_chip* gc, const char* controller, unsigned line, unsigned pin,
                           unsigned count) {
  return add_range(*gc, pin_controller_named(controller), line, pin, count);
}

void gpiochip_remove_pin_ranges(gpio_chip* gc) {
  for (const gpio_desc& line : gc->gpiodev->lines) gpiochip_generic_free(gc, line.offset);
  gc->gpiodev->pin_ranges.clear();
}

int gpiochip_generic_request(gpio_chip* gc, unsigned line) {
  const Pin pin = pin_behind(*gc, line);
  if (!pin.controller) return 0;
  const std::span known(pin.controller->desc->pins, pin.controller->desc->npins);
  const bool exists = std::ranges::count(known, pin.number, &pinctrl_pin_desc::number);
  if (!exists || pin.controller->gpio_pins.contains(pin.number)) {
    dev_err(pin.controller->dev, "pin %u %s\n", pin.number,
            exists ? "belongs to another GPIO line" : "is not one of this controller's");
    return -EINVAL;
  }
  const pinmux_ops& mux = pin.mux();
  const int error = mux.gpio_request_enable
                        ? mux.gpio_request_enable(pin.controller, pin.range, pin.number)
                    : mux.request ? mux.request(pin.controller, pin.number)
                                  : 0;
  if (error) return error;
  pin.controller->gpio_pins.insert(pin.number);
  gc->gpiodev->lines[line].has_pin = true;
  return 0;
}

void gpiochip_generic_free(gpio_chip* gc, unsigned line) {
  const Pin pin = pin_behind(*gc, line);
  if (!std::exchange(gc->gpiodev->lines[line].has_pin, false) || !pin.controller ||
      !pin.controller->gpio_pins.erase(pin.number))
    return;
  if (pin.mux().gpio_disable_free) {
    pin.mux().gpio_disable_free(pin.controller, pin.range, pin.number);
  } else if (pin.mux().free) {
    pin.mux().free(pin.controller, pin.number);
  }
}

int gpiochip_generic_config(gpio_chip* gc, unsigned line, unsigned long config) {
  if (gc->gpiodev->pin_ranges.empty()) return -ENOTSUPP;
  const Pin pin = pin_behind(*gc, line);
  if (!pin.controller) return -EPROBE_DEFER;
  const pinconf_ops* ops = pin.controller->desc->confops;
  return ops && ops->pin_config_set ? ops->pin_config_set(pin.controller, pin.number, &config, 1)
                                    : -ENOTSUPP;
}

int pinctrl_gpio_direction_input(gpio_chip* gc, unsigned line) {
  return set_direction(*gc, line, true);
}

int pinctrl_gpio_direction_output(gpio_chip* gc, unsigned line) {
  return set_direction(*gc, line, false);
}

}  // namespace drydock
