/* A character device with one number and a node in /dev, in one call. */
#pragma once

#include "linux/device.h"
#include "linux/fs.h"

#define MISC_MAJOR	   10
#define WATCHDOG_MINOR	   130
#define HWRNG_MINOR	   183
#define MISC_DYNAMIC_MINOR 255

API_BEGIN
struct miscdevice {
	int minor;
	const char *name;
	const struct file_operations *fops; /* A file's private_data starts as this struct. */
	struct list_head list;
	struct device *parent;
	struct device *this_device;
	const struct attribute_group **groups;
	const char *nodename;
	umode_t mode;
};

int misc_register(
	struct miscdevice *misc); /* -EBUSY if the minor is taken, -EEXIST if the name is. */
void misc_deregister(struct miscdevice *misc);
API_END

#define module_misc_device(misc) module_driver(misc, misc_register, misc_deregister)
