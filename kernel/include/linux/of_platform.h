/* Platform devices made from device-tree nodes. */
#pragma once

#include "linux/of.h"
#include "linux/platform_device.h"

API_BEGIN
struct of_dev_auxdata;

/* Makes a device of each child of @root that has a "compatible", going down into simple buses. */
int of_platform_default_populate(struct device_node *root, const struct of_dev_auxdata *lookup,
				 struct device *parent);

/* Removes the devices that were made so below @parent. */
void of_platform_depopulate(struct device *parent);
/* Both, for the children of the device's own node. */
int devm_of_platform_populate(struct device *dev);

/* With a reference, or NULL. */
struct platform_device *of_find_device_by_node(struct device_node *node);
API_END
