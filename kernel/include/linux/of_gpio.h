/* GPIO numbers from the device tree. */
#pragma once

#include "linux/gpio.h"
#include "linux/gpio/driver.h"

API_BEGIN
/* The number of an entry of the property @name, or an error. */
int of_get_named_gpio(const struct device_node *node, const char *name, int index);
API_END
