/* What boards that have no device tree say of their buttons. */
#pragma once

#include "linux/types.h"

API_BEGIN
struct device;

struct gpio_keys_button {
	unsigned int code, type;
	int value;
	const char *desc;
	int gpio, active_low;
	unsigned int irq, wakeirq;
	int wakeup, wakeup_event_action;
	int debounce_interval;
	bool can_disable;
};

struct gpio_keys_platform_data {
	const char *name;
	const struct gpio_keys_button *buttons;
	int nbuttons;
	unsigned int poll_interval;
	unsigned int rep : 1;
	int (*enable)(struct device *dev);
	void (*disable)(struct device *dev);
};
API_END
