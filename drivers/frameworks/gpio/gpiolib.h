// What the parts of the GPIO library share.
#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "linux/gpio/consumer.h"
#include "linux/gpio/driver.h"

namespace drydock {

struct gpio_desc {
  gpio_device* owner;
  unsigned offset;
  std::optional<std::string> user;
  unsigned long wiring = 0;  // A gpio_lookup_flags.
  bool is_output = false;
  bool is_hog = false;
  bool locked_as_irq = false;
  bool irq_enabled = false;
  device* exported = nullptr;  // In /sys/class/gpio.
};

// An entry outlives its chip, as its lines' users may.
struct gpio_device {
  gpio_chip* chip;  // Null once it is removed.
  void* data;
  module* driver;
  int base;
  std::vector<gpio_desc> lines;
  device* dev = nullptr;
};

inline std::list<gpio_device> gpio_devices;

// The line that a specifier of the device tree names, and how it is wired; or an ERR_PTR().
gpio_desc* translate_gpio(const of_phandle_args& specifier, unsigned long& wiring);
// Takes it for `user` and sets it up. 0 or an error.
int claim(gpio_desc& line, const char* user, unsigned long wiring, gpiod_flags flags);

// A chip's interrupts.
int add_interrupts(gpio_chip& gc);
void remove_interrupts(gpio_chip& gc);

// A chip's place in /sys/class/gpio.
int publish(gpio_device& added);
void withdraw(gpio_device& removed);

}  // namespace drydock
