/* Reset lines, as the driver of their controller makes them. */
#pragma once

#include "linux/of.h"

API_BEGIN
struct reset_controller_dev;

struct reset_control_ops {
	int (*reset)(struct reset_controller_dev *controller, unsigned long line);
	int (*assert)(struct reset_controller_dev *controller, unsigned long line);
	int (*deassert)(struct reset_controller_dev *controller, unsigned long line);
	int (*status)(struct reset_controller_dev *controller, unsigned long line);
};

struct reset_controller_dev {
	const struct reset_control_ops *ops;
	struct module *owner;
	struct device *dev;
	struct device_node *of_node;
	int of_reset_n_cells;
	/* By default, the line is the specifier's one cell. */
	int (*of_xlate)(struct reset_controller_dev *controller,
			const struct of_phandle_args *specifier);
	unsigned int nr_resets;
	struct list_head list;
};

int reset_controller_register(struct reset_controller_dev *controller);
int devm_reset_controller_register(struct device *dev, struct reset_controller_dev *controller);
void reset_controller_unregister(struct reset_controller_dev *controller);
API_END
