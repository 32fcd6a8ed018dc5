/* Power supplies, as the driver of a regulator makes them. */
#pragma once

#include "linux/of.h"
#include "linux/regulator/consumer.h"

API_BEGIN
struct gpio_desc;
struct regulator_dev;

/* A supply with neither enable() nor a line is always on. */
struct regulator_ops {
	int (*enable)(struct regulator_dev *rdev);
	int (*disable)(struct regulator_dev *rdev);
	int (*is_enabled)(struct regulator_dev *rdev);
	int (*get_voltage)(struct regulator_dev *rdev);
};

enum regulator_type { REGULATOR_VOLTAGE, REGULATOR_CURRENT };

struct regulator_desc {
	const char *name;
	const struct regulator_ops *ops;
	enum regulator_type type;
	struct module *owner;
	unsigned int n_voltages;
	int fixed_uV;
	unsigned int enable_time; /* In microseconds. */
};

/* What the board allows. */
struct regulation_constraints {
	const char *name;
	int min_uV, max_uV;
	unsigned int always_on : 1, boot_on : 1;
};

/* Names a user of a supply, on a board that has no device tree. */
struct regulator_consumer_supply {
	const char *dev_name, *supply;
};

struct regulator_init_data {
	struct regulation_constraints constraints;
};

struct regulator_config {
	struct device *dev;
	const struct regulator_init_data *init_data;
	void *driver_data;
	struct device_node *of_node;
	/* A line that switches it. The core puts the line, even if registering fails. */
	struct gpio_desc *ena_gpiod;
};

/* Reads a node's "regulator-" properties into managed memory. NULL on failure. */
struct regulator_init_data *of_get_regulator_init_data(struct device *dev, struct device_node *node,
						       const struct regulator_desc *desc);

/* ERR_PTR() on failure. */
struct regulator_dev *devm_regulator_register(struct device *dev, const struct regulator_desc *desc,
					      const struct regulator_config *config);
void *rdev_get_drvdata(struct regulator_dev *rdev);
API_END
