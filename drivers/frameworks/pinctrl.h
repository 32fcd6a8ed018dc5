// What the GPIO library needs of pin controllers.
#pragma once

#include <set>

#include "linux/pinctrl/pinctrl.h"

namespace drydock {

struct pinctrl_dev {
  const device* dev;
  const pinctrl_desc* desc;
  void* driver_data;
  std::set<unsigned> gpio_pins;  // Those that a claimed line has.
};

// Null unless it is registered.
pinctrl_dev* pin_controller_at(const device_node* node);
pinctrl_dev* pin_controller_named(const char* device_name);

}  // namespace drydock
