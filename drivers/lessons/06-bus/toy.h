/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/device.h>

struct toy {
	const char *model;
	struct device dev;
};

struct toy_driver {
	const char *const *models;
	int (*probe)(struct toy *toy);
	void (*remove)(struct toy *toy);
	struct device_driver driver;
};

#define to_toy(pointer)	       container_of(pointer, struct toy, dev)
#define to_toy_driver(pointer) container_of(pointer, struct toy_driver, driver)

/* Undo these with device_unregister() and driver_unregister(). The first gives NULL on failure. */
struct toy *toy_add(const char *model);
int toy_driver_register(struct toy_driver *driver);
