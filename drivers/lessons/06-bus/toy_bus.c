// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "toy.h"

static int toy_match(struct device *dev, const struct device_driver *drv)
{
#ifdef STARTING_POINT
	return 0; /* TASK 1 */
#else
	const char *const *model;

	for (model = to_toy_driver(drv)->models; *model; model++) {
		if (!strcmp(*model, to_toy(dev)->model))
			return 1;
	}
	return 0;
#endif
}

static int toy_probe(struct device *dev)
{
#ifdef STARTING_POINT
	return 0; /* TASK 2 */
#else
	return to_toy_driver(dev->driver)->probe(to_toy(dev));
#endif
}

static void toy_remove(struct device *dev)
{
#ifdef STARTING_POINT
	/* TASK 3 */
#else
	struct toy_driver *driver = to_toy_driver(dev->driver);

	if (driver->remove)
		driver->remove(to_toy(dev));
#endif
}

static const struct bus_type toy_bus = {
	.name = "toy",
	.dev_name = "toy",
	.match = toy_match,
	.probe = toy_probe,
	.remove = toy_remove,
};

static void toy_release(struct device *dev)
{
	kfree(to_toy(dev));
}

struct toy *toy_add(const char *model)
{
	struct toy *toy = kzalloc(sizeof(*toy), GFP_KERNEL);
	static unsigned int next_id;

	if (!toy)
		return NULL;
	toy->model = model;
	toy->dev.id = next_id++;
	toy->dev.bus = &toy_bus;
	toy->dev.release = toy_release;
	if (device_register(&toy->dev)) {
		put_device(&toy->dev);
		return NULL;
	}
	return toy;
}
EXPORT_SYMBOL_GPL(toy_add);

int toy_driver_register(struct toy_driver *driver)
{
	driver->driver.bus = &toy_bus;
	return driver_register(&driver->driver);
}
EXPORT_SYMBOL_GPL(toy_driver_register);

module_driver(toy_bus, bus_register, bus_unregister);

MODULE_DESCRIPTION("Lesson 6: a bus");
MODULE_LICENSE("GPL");
