/*
 * GPIO lines, as a device's driver uses them. Values are logical, so 1 is active, except in the
 * _raw forms. A NULL line is an optional one that is absent: calls on it succeed and do nothing.
 */
#pragma once

#include "linux/bits.h"
#include "linux/bug.h"
#include "linux/err.h"

#define GPIOD_FLAGS_BIT_DIR_SET	     BIT(0)
#define GPIOD_FLAGS_BIT_DIR_OUT	     BIT(1)
#define GPIOD_FLAGS_BIT_DIR_VAL	     BIT(2)
#define GPIOD_FLAGS_BIT_OPEN_DRAIN   BIT(3)
#define GPIOD_FLAGS_BIT_NONEXCLUSIVE BIT(4) /* Share it if it is taken. */

API_BEGIN
struct device;
struct fwnode_handle;
struct gpio_array;
struct gpio_desc;

enum gpiod_flags {
	GPIOD_ASIS = 0,
	GPIOD_IN = 1,
	GPIOD_OUT_LOW = 3,
	GPIOD_OUT_HIGH = 7,
	GPIOD_OUT_LOW_OPEN_DRAIN = 11,
	GPIOD_OUT_HIGH_OPEN_DRAIN = 15
};

struct gpio_descs {
	struct gpio_array *info;
	unsigned int ndescs;
	__extension__ struct gpio_desc *desc[];
};

/*
 * These claim an entry of the node's "@name-gpios", or with no name "gpios", or of a lookup table.
 * They sleep. ERR_PTR() on failure, which is -ENOENT if there is none, and -EBUSY if it is taken.
 */
struct gpio_desc *gpiod_get_index(struct device *dev, const char *name, unsigned int index,
				  enum gpiod_flags flags);
struct gpio_desc *devm_gpiod_get_index(struct device *dev, const char *name, unsigned int index,
				       enum gpiod_flags flags);
struct gpio_desc *fwnode_gpiod_get_index(struct fwnode_handle *fwnode, const char *name, int index,
					 enum gpiod_flags flags, const char *label);
struct gpio_desc *devm_fwnode_gpiod_get_index(struct device *dev, struct fwnode_handle *fwnode,
					      const char *name, int index, enum gpiod_flags flags,
					      const char *label);
struct gpio_descs *gpiod_get_array(struct device *dev, const char *name, enum gpiod_flags flags);
struct gpio_descs *devm_gpiod_get_array(struct device *dev, const char *name,
					enum gpiod_flags flags);
void gpiod_put(struct gpio_desc *line);
void devm_gpiod_put(struct device *dev, struct gpio_desc *line);
void gpiod_put_array(struct gpio_descs *lines);
int gpiod_count(struct device *dev, const char *name);

/* These may sleep. The direction that is given is 1 for an input. */
int gpiod_direction_input(struct gpio_desc *line);
int gpiod_direction_output(struct gpio_desc *line, int value);
int gpiod_direction_output_raw(struct gpio_desc *line, int value);
int gpiod_get_direction(struct gpio_desc *line);
/* Takes a packed setting of linux/pinctrl/pinconf-generic.h. -ENOTSUPP if the chip cannot. */
int gpiod_set_config(struct gpio_desc *line, unsigned long config);
int gpiod_set_debounce(struct gpio_desc *line, unsigned int us);

/* The plain forms work in any context, and so not on a chip that sleeps. */
int __gpiod_get_value(const struct gpio_desc *line, bool raw, bool can_sleep);
void __gpiod_set_value(struct gpio_desc *line, int value, bool raw, bool can_sleep);
int __gpiod_get_array_value(unsigned int count, struct gpio_desc **lines, struct gpio_array *info,
			    unsigned long *values, bool raw, bool can_sleep);
int __gpiod_set_array_value(unsigned int count, struct gpio_desc **lines, struct gpio_array *info,
			    unsigned long *values, bool raw, bool can_sleep);
int gpiod_cansleep(const struct gpio_desc *line);

int gpiod_is_active_low(const struct gpio_desc *line);
void gpiod_toggle_active_low(struct gpio_desc *line);
int gpiod_set_consumer_name(struct gpio_desc *line, const char *name);
/* The interrupt that the line raises, or an error. */
int gpiod_to_irq(const struct gpio_desc *line);

/* A line's number among all chips'. */
struct gpio_desc *gpio_to_desc(unsigned int number);
int desc_to_gpio(const struct gpio_desc *line);

static inline void gpiod_set_value(struct gpio_desc *line, int value)
{
	__gpiod_set_value(line, value, false, false);
}
static inline void gpiod_set_value_cansleep(struct gpio_desc *line, int value)
{
	__gpiod_set_value(line, value, false, true);
}
API_END

#define gpiod_get(dev, name, flags)	 gpiod_get_index(dev, name, 0, flags)
#define devm_gpiod_get(dev, name, flags) devm_gpiod_get_index(dev, name, 0, flags)
#define devm_fwnode_gpiod_get(dev, fwnode, name, ...) \
	devm_fwnode_gpiod_get_index(dev, fwnode, name, 0, __VA_ARGS__)

/* These give NULL in place of -ENOENT. */
#define __gpiod_optional(got)                             \
	({                                                \
		__typeof__(got) __got = (got);            \
		PTR_ERR(__got) == -ENOENT ? NULL : __got; \
	})
#define gpiod_get_optional(...)		   __gpiod_optional(gpiod_get(__VA_ARGS__))
#define gpiod_get_index_optional(...)	   __gpiod_optional(gpiod_get_index(__VA_ARGS__))
#define gpiod_get_array_optional(...)	   __gpiod_optional(gpiod_get_array(__VA_ARGS__))
#define devm_gpiod_get_optional(...)	   __gpiod_optional(devm_gpiod_get(__VA_ARGS__))
#define devm_gpiod_get_index_optional(...) __gpiod_optional(devm_gpiod_get_index(__VA_ARGS__))
#define devm_gpiod_get_array_optional(...) __gpiod_optional(devm_gpiod_get_array(__VA_ARGS__))

#define gpiod_get_value(...)			__gpiod_get_value(__VA_ARGS__, false, false)
#define gpiod_get_value_cansleep(...)		__gpiod_get_value(__VA_ARGS__, false, true)
#define gpiod_get_raw_value(...)		__gpiod_get_value(__VA_ARGS__, true, false)
#define gpiod_get_raw_value_cansleep(...)	__gpiod_get_value(__VA_ARGS__, true, true)
#define gpiod_set_raw_value(...)		__gpiod_set_value(__VA_ARGS__, true, false)
#define gpiod_set_raw_value_cansleep(...)	__gpiod_set_value(__VA_ARGS__, true, true)
#define gpiod_get_array_value(...)		__gpiod_get_array_value(__VA_ARGS__, false, false)
#define gpiod_get_array_value_cansleep(...)	__gpiod_get_array_value(__VA_ARGS__, false, true)
#define gpiod_get_raw_array_value(...)		__gpiod_get_array_value(__VA_ARGS__, true, false)
#define gpiod_get_raw_array_value_cansleep(...) __gpiod_get_array_value(__VA_ARGS__, true, true)
#define gpiod_set_array_value(...)		__gpiod_set_array_value(__VA_ARGS__, false, false)
#define gpiod_set_array_value_cansleep(...)	__gpiod_set_array_value(__VA_ARGS__, false, true)
#define gpiod_set_raw_array_value(...)		__gpiod_set_array_value(__VA_ARGS__, true, false)
#define gpiod_set_raw_array_value_cansleep(...) __gpiod_set_array_value(__VA_ARGS__, true, true)
