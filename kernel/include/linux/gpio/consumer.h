/* GPIO lines, without CONFIG_GPIOLIB: an optional one is absent, and any other cannot be had. */
#pragma once

#include "linux/bug.h"
#include "linux/bits.h"
#include "linux/err.h"

#define GPIOD_FLAGS_BIT_NONEXCLUSIVE BIT(4)

API_BEGIN
struct device;
struct gpio_desc;

enum gpiod_flags {
	GPIOD_ASIS = 0,
	GPIOD_IN = 1,
	GPIOD_OUT_LOW = 3,
	GPIOD_OUT_HIGH = 7,
	GPIOD_OUT_LOW_OPEN_DRAIN = 11,
	GPIOD_OUT_HIGH_OPEN_DRAIN = 15
};

static inline struct gpio_desc *devm_gpiod_get(struct device *dev, const char *name,
					       enum gpiod_flags flags)
{
	return (struct gpio_desc *)ERR_PTR(-ENOSYS);
}

static inline struct gpio_desc *devm_gpiod_get_optional(struct device *dev, const char *name,
							enum gpiod_flags flags)
{
	return NULL;
}

static inline void gpiod_set_value(struct gpio_desc *line, int value) { WARN_ON(line); }
#define gpiod_set_value_cansleep gpiod_set_value

static inline int gpiod_set_consumer_name(struct gpio_desc *line, const char *name)
{
	WARN_ON(line);
	return -EINVAL;
}
API_END
