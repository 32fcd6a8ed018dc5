/* The sysfs files of devices, drivers, buses and classes. linux/sysfs.h has the rules. */
#pragma once

#include "linux/sysfs.h"

API_BEGIN
struct bus_type;
struct device;
struct device_driver;
struct KEYWORD(class);

struct device_attribute {
	struct attribute attr;
	ssize_t (*show)(struct device *dev, struct device_attribute *attr, char *buf);
	ssize_t (*store)(struct device *dev, struct device_attribute *attr, const char *buf,
			 size_t count);
};

struct driver_attribute {
	struct attribute attr;
	ssize_t (*show)(struct device_driver *drv, char *buf);
	ssize_t (*store)(struct device_driver *drv, const char *buf, size_t count);
};

struct bus_attribute {
	struct attribute attr;
	ssize_t (*show)(const struct bus_type *bus, char *buf);
	ssize_t (*store)(const struct bus_type *bus, const char *buf, size_t count);
};

struct class_attribute {
	struct attribute attr;
	ssize_t (*show)(const struct KEYWORD(class) * cls, const struct class_attribute *attr,
			char *buf);
	ssize_t (*store)(const struct KEYWORD(class) * cls, const struct class_attribute *attr,
			 const char *buf, size_t count);
};

int device_create_file(struct device *dev, const struct device_attribute *attr);
void device_remove_file(struct device *dev, const struct device_attribute *attr);
#define device_create_bin_file(dev, attr) sysfs_create_bin_file(&(dev)->kobj, attr)
#define device_remove_bin_file(dev, attr) sysfs_remove_bin_file(&(dev)->kobj, attr)
#define device_add_group(dev, group)	  sysfs_create_group(&(dev)->kobj, group)
#define device_remove_group(dev, group)	  sysfs_remove_group(&(dev)->kobj, group)
#define device_add_groups(dev, groups)	  sysfs_create_groups(&(dev)->kobj, groups)
#define device_remove_groups(dev, groups) sysfs_remove_groups(&(dev)->kobj, groups)
int devm_device_add_group(struct device *dev, const struct attribute_group *group);
int driver_create_file(const struct device_driver *drv, const struct driver_attribute *attr);
void driver_remove_file(const struct device_driver *drv, const struct driver_attribute *attr);
int bus_create_file(const struct bus_type *bus, struct bus_attribute *attr);
void bus_remove_file(const struct bus_type *bus, struct bus_attribute *attr);
int class_create_file(const struct KEYWORD(class) * cls, const struct class_attribute *attr);
void class_remove_file(const struct KEYWORD(class) * cls, const struct class_attribute *attr);
API_END

#define DEVICE_ATTR(name, mode, show, store) \
	struct device_attribute dev_attr_##name = __ATTR(name, mode, show, store)
#define DEVICE_ATTR_RO(name) struct device_attribute dev_attr_##name = __ATTR_RO(name)
#define DEVICE_ATTR_WO(name) struct device_attribute dev_attr_##name = __ATTR_WO(name)
#define DEVICE_ATTR_RW(name) struct device_attribute dev_attr_##name = __ATTR_RW(name)
#define DEVICE_ATTR_ADMIN_RO(name) \
	struct device_attribute dev_attr_##name = __ATTR_RO_MODE(name, 0400)
#define DEVICE_ATTR_ADMIN_RW(name) \
	struct device_attribute dev_attr_##name = __ATTR_RW_MODE(name, 0600)
#define DRIVER_ATTR_RO(name) struct driver_attribute driver_attr_##name = __ATTR_RO(name)
#define DRIVER_ATTR_WO(name) struct driver_attribute driver_attr_##name = __ATTR_WO(name)
#define DRIVER_ATTR_RW(name) struct driver_attribute driver_attr_##name = __ATTR_RW(name)
#define BUS_ATTR_RO(name)    struct bus_attribute bus_attr_##name = __ATTR_RO(name)
#define BUS_ATTR_WO(name)    struct bus_attribute bus_attr_##name = __ATTR_WO(name)
#define BUS_ATTR_RW(name)    struct bus_attribute bus_attr_##name = __ATTR_RW(name)
#define CLASS_ATTR_RO(name)  struct class_attribute class_attr_##name = __ATTR_RO(name)
#define CLASS_ATTR_WO(name)  struct class_attribute class_attr_##name = __ATTR_WO(name)
#define CLASS_ATTR_RW(name)  struct class_attribute class_attr_##name = __ATTR_RW(name)
