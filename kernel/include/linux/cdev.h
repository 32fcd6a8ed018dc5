/* Character devices: file operations for a range of device numbers. */
#pragma once

#include "linux/fs.h"
#include "linux/kobject.h"

API_BEGIN
struct device;

struct cdev {
	struct kobject kobj; /* Its parent, if it has one, is held while the device is open. */
	struct module *owner;
	const struct file_operations *ops;
	dev_t dev;
	unsigned int count;
};

void cdev_init(struct cdev *cdev, const struct file_operations *fops);
struct cdev *cdev_alloc(void); /* Freed after cdev_del(), once no file is open. */

/* The device can be opened at once. Files that are open outlive cdev_del(). */
int cdev_add(struct cdev *cdev, dev_t first, unsigned int count);
void cdev_del(struct cdev *cdev);

/* Both of a pair that share one struct, which @dev's release() frees. */
int cdev_device_add(struct cdev *cdev, struct device *dev);
void cdev_device_del(struct cdev *cdev, struct device *dev);
API_END
