/* GPIO lines by number, the older way. Values are always raw. */
#pragma once

#include "linux/gpio/consumer.h"

#define GPIOF_IN	    1
#define GPIOF_OUT_INIT_LOW  0
#define GPIOF_OUT_INIT_HIGH 2
#define GPIOF_ACTIVE_LOW    4

API_BEGIN
static inline bool gpio_is_valid(int number) { return number >= 0; }

/* -EPROBE_DEFER while no chip has that number. */
int gpio_request(unsigned int number, const char *label);
int gpio_request_one(unsigned int number, unsigned long flags, const char *label);
int devm_gpio_request(struct device *dev, unsigned int number, const char *label);
int devm_gpio_request_one(struct device *dev, unsigned int number, unsigned long flags,
			  const char *label);
API_END

#define gpio_free(number)		     gpiod_put(gpio_to_desc(number))
#define gpio_direction_input(number)	     gpiod_direction_input(gpio_to_desc(number))
#define gpio_direction_output(number, value) gpiod_direction_output_raw(gpio_to_desc(number), value)
#define gpio_get_value(number)		     gpiod_get_raw_value(gpio_to_desc(number))
#define gpio_set_value(number, value)	     gpiod_set_raw_value(gpio_to_desc(number), value)
#define gpio_get_value_cansleep(number)	     gpiod_get_raw_value_cansleep(gpio_to_desc(number))
#define gpio_set_value_cansleep(number, value) \
	gpiod_set_raw_value_cansleep(gpio_to_desc(number), value)
#define gpio_to_irq(number) gpiod_to_irq(gpio_to_desc(number))
