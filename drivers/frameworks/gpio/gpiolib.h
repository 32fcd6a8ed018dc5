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
  bool has_pin = false;        // From a pin controller.
  device* exported = nullptr;  // In /sys/class/gpio.
};

struct PinRange {
  const device_node* controller;
  pinctrl_gpio_range pins;
};

// An entry outlives its chip for as long as any of its lines has a user.
struct gpio_device {
  gpio_chip* chip;  // Null once it is removed.
  void* data;
  module* driver;
  int base;
  std::vector<gpio_desc> lines;
  std::list<PinRange> pin_ranges;
  device* dev = nullptr;
};

inline std::list<gpio_device> gpio_devices;

device_node* node_of(const gpio_chip& gc);
// A bitmap with every bit set, or null.
unsigned long* all_valid(unsigned count);

// The line that a specifier of the device tree names, and how it is wired; or an ERR_PTR().
gpio_desc* translate_gpio(const of_phandle_args& specifier, unsigned long& wiring);
// Takes it for `user` and sets it up. 0 or an error.
int claim(gpio_desc& line, const char* user, unsigned long wiring, gpiod_flags flags);

// Adds the ranges in the node's "gpio-ranges".
int read_pin_ranges(gpio_chip& gc);

// A chip's interrupts.
int add_interrupts(gpio_chip& gc);
void remove_interrupts(gpio_chip& gc);

// A chip's place in /sys/class/gpio.
int publish(gpio_device& added);
void withdraw(gpio_device& removed);

}  // namespace drydock
