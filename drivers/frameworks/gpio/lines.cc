// What a line's user can do with it.
#include <algorithm>

#include "drivers/frameworks/gpio/gpiolib.h"
#include "linux/gpio/machine.h"

namespace drydock {
namespace {

// The chip behind a line. Without one, `result` is what the call is to give.
gpio_chip* chip_of(const gpio_desc* line, int& result) {
  WARN(IS_ERR(line), "uses a GPIO line that is an error pointer");
  result = IS_ERR_OR_NULL(line) ? PTR_ERR_OR_ZERO(line) : -ENODEV;
  return IS_ERR_OR_NULL(line) ? nullptr : line->owner->chip;
}

gpio_chip* chip_for_value(const gpio_desc* line, bool can_sleep, int& result) {
  might_sleep_if(can_sleep);
  gpio_chip* gc = chip_of(line, result);
  WARN(gc && gc->can_sleep && !can_sleep, "this GPIO chip sleeps, so it needs the _cansleep call");
  return gc;
}

bool inverts(const gpio_desc& line, bool raw) { return !raw && line.wiring & GPIO_ACTIVE_LOW; }

void write_level(gpio_chip& gc, unsigned offset, bool level) {
  if (gc.set_rv) gc.set_rv(&gc, offset, level);
  if (gc.set && !gc.set_rv) gc.set(&gc, offset, level);
}

// A single-ended output lets go of the level that it does not drive.
int drive(gpio_desc& line, int value) {
  const bool level = (value != 0) != inverts(line, false);
  return line.wiring & (level ? GPIO_OPEN_DRAIN : GPIO_OPEN_SOURCE)
             ? gpiod_direction_input(&line)
             : gpiod_direction_output_raw(&line, level);
}

}  // namespace

int gpiod_direction_input(gpio_desc* line) {
  int result = 0;
  gpio_chip* gc = chip_of(line, result);
  if (!gc) return result;
  result = gc->direction_input ? gc->direction_input(gc, line->offset)
           : gc->get_direction && gc->get_direction(gc, line->offset) != GPIO_LINE_DIRECTION_IN
               ? -EIO
               : 0;
  if (!result) line->is_output = false;
  return result;
}

int gpiod_direction_output_raw(gpio_desc* line, int value) {
  int result = 0;
  gpio_chip* gc = chip_of(line, result);
  if (!gc) return result;
  if (gc->direction_output) {
    result = gc->direction_output(gc, line->offset, value != 0);
  } else if ((!gc->set && !gc->set_rv) ||
             (gc->get_direction && gc->get_direction(gc, line->offset))) {
    result = -EIO;
  } else {
    write_level(*gc, line->offset, value);
    result = 0;
  }
  if (!result) line->is_output = true;
  return result;
}

int gpiod_direction_output(gpio_desc* line, int value) {
  int result = 0;
  const gpio_chip* gc = chip_of(line, result);
  if (!gc) return result;
  if (line->irq_enabled) {
    dev_err(gc->parent, "line %u is an interrupt, so it cannot be an output\n", line->offset);
    return -EIO;
  }
  return drive(*line, value);
}

int gpiod_get_direction(gpio_desc* line) {
  int result = 0;
  gpio_chip* gc = chip_of(line, result);
  if (!gc) return result;
  result = gc->get_direction ? gc->get_direction(gc, line->offset) : -ENOTSUPP;
  if (result >= 0) line->is_output = !result;
  return std::min(result, 1);
}

int gpiod_set_config(gpio_desc* line, unsigned long config) {
  int result = 0;
  gpio_chip* gc = chip_of(line, result);
  return !gc ? result : gc->set_config ? gc->set_config(gc, line->offset, config) : -ENOTSUPP;
}

int gpiod_set_debounce(gpio_desc* line, unsigned us) {
  return gpiod_set_config(line, pinconf_to_config_packed(PIN_CONFIG_INPUT_DEBOUNCE, us));
}

int __gpiod_get_value(const gpio_desc* line, bool raw, bool can_sleep) {
  int result = 0;
  gpio_chip* gc = chip_for_value(line, can_sleep, result);
  if (!gc) return result;
  result = gc->get ? gc->get(gc, line->offset) : -EIO;
  return result < 0 ? result : (result != 0) != inverts(*line, raw);
}

void __gpiod_set_value(gpio_desc* line, int value, bool raw, bool can_sleep) {
  int result = 0;
  gpio_chip* gc = chip_for_value(line, can_sleep, result);
  if (!gc) return;
  if (!raw && line->wiring & (GPIO_OPEN_DRAIN | GPIO_OPEN_SOURCE)) {
    drive(*line, value);
  } else {
    write_level(*gc, line->offset, (value != 0) != inverts(*line, raw));
  }
}

int __gpiod_get_array_value(unsigned count, gpio_desc** lines, gpio_array* /*info*/,
                            unsigned long* values, bool raw, bool can_sleep) {
  if (!lines) return -EINVAL;
  for (unsigned i = 0; i < count; ++i) {
    const int value = __gpiod_get_value(lines[i], raw, can_sleep);
    if (value < 0) return value;
    assign_bit(i, values, value);
  }
  return 0;
}

int __gpiod_set_array_value(unsigned count, gpio_desc** lines, gpio_array* /*info*/,
                            unsigned long* values, bool raw, bool can_sleep) {
  if (!lines) return -EINVAL;
  for (unsigned i = 0; i < count; ++i)
    __gpiod_set_value(lines[i], test_bit(i, values), raw, can_sleep);
  return 0;
}

int gpiod_cansleep(const gpio_desc* line) {
  int result = 0;
  const gpio_chip* gc = chip_of(line, result);
  return gc ? gc->can_sleep : result;
}

int gpiod_is_active_low(const gpio_desc* line) {
  int result = 0;
  return chip_of(line, result) ? inverts(*line, false) : result;
}

void gpiod_toggle_active_low(gpio_desc* line) {
  if (int result = 0; chip_of(line, result)) line->wiring ^= GPIO_ACTIVE_LOW;
}

int gpiod_set_consumer_name(gpio_desc* line, const char* name) {
  int result = 0;
  if (!chip_of(line, result)) return result;
  line->user = name ? name : "?";
  return 0;
}

int gpiod_to_irq(const gpio_desc* line) {
  if (IS_ERR_OR_NULL(line)) return -EINVAL;
  gpio_chip* gc = line->owner->chip;
  const int irq = gc && gc->to_irq ? gc->to_irq(gc, line->offset) : 0;
  return irq ? irq : -ENXIO;
}

}  // namespace drydock
