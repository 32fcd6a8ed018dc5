/* Pin controllers. Pins come in named groups, and a group is given one of the named functions. */
#pragma once

#include "linux/of.h"

API_BEGIN
struct gpio_chip;
struct pinctrl_dev;

struct pinctrl_pin_desc {
	unsigned int number;
	const char *name;
	void *drv_data;
};
#define PINCTRL_PIN(pin, label) { .number = (pin), .name = (label) }

/* The lines of @gc from @id on, whose numbers start at @base, are the pins from @pin_base on. */
struct pinctrl_gpio_range {
	const char *name;
	unsigned int id, base, pin_base, npins;
	struct gpio_chip *gc;
};

enum pinctrl_map_type { PIN_MAP_TYPE_INVALID, PIN_MAP_TYPE_DUMMY_STATE, PIN_MAP_TYPE_MUX_GROUP };

/* One step of a state. */
struct pinctrl_map {
	enum pinctrl_map_type type;
	union {
		struct {
			const char *group;
			const char *function;
		} mux;
	} data;
};

struct pinctrl_ops {
	int (*get_groups_count)(struct pinctrl_dev *pctl);
	const char *(*get_group_name)(struct pinctrl_dev *pctl, unsigned int group);
	/* Turns a node that "pinctrl-N" points to into steps, which dt_free_map() frees. */
	int (*dt_node_to_map)(struct pinctrl_dev *pctl, struct device_node *node,
			      struct pinctrl_map **maps, unsigned int *count);
	void (*dt_free_map)(struct pinctrl_dev *pctl, struct pinctrl_map *maps, unsigned int count);
};

struct pinmux_ops {
	int (*get_functions_count)(struct pinctrl_dev *pctl);
	const char *(*get_function_name)(struct pinctrl_dev *pctl, unsigned int function);
	int (*get_function_groups)(struct pinctrl_dev *pctl, unsigned int function,
				   const char *const **groups, unsigned int *count);
	int (*set_mux)(struct pinctrl_dev *pctl, unsigned int function, unsigned int group);

	/* A pin becomes a GPIO line. The second pair serves where the first is missing. */
	int (*gpio_request_enable)(struct pinctrl_dev *pctl, struct pinctrl_gpio_range *range,
				   unsigned int pin);
	void (*gpio_disable_free)(struct pinctrl_dev *pctl, struct pinctrl_gpio_range *range,
				  unsigned int pin);
	int (*request)(struct pinctrl_dev *pctl, unsigned int pin);
	int (*free)(struct pinctrl_dev *pctl, unsigned int pin);
	int (*gpio_set_direction)(struct pinctrl_dev *pctl, struct pinctrl_gpio_range *range,
				  unsigned int pin, bool input);
};

struct pinconf_ops {
	int (*pin_config_set)(struct pinctrl_dev *pctl, unsigned int pin, unsigned long *configs,
			      unsigned int count);
};

struct pinctrl_desc {
	const char *name;
	const struct pinctrl_pin_desc *pins;
	unsigned int npins;
	const struct pinctrl_ops *pctlops;
	const struct pinmux_ops *pmxops;
	const struct pinconf_ops *confops;
	struct module *owner;
};

/* It serves the nodes below the device's own. ERR_PTR() on failure. */
struct pinctrl_dev *devm_pinctrl_register(struct device *dev, struct pinctrl_desc *desc,
					  void *driver_data);
void *pinctrl_dev_get_drvdata(struct pinctrl_dev *pctl);
API_END
