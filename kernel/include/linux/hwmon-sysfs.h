/* A device's attribute that carries one or two numbers, so that many can share their functions. */
#pragma once

#include "linux/device.h"

API_BEGIN
struct sensor_device_attribute {
	struct device_attribute dev_attr;
	int index;
};

struct sensor_device_attribute_2 {
	struct device_attribute dev_attr;
	u8 index, nr;
};
API_END

#define to_sensor_dev_attr(attr)   container_of(attr, struct sensor_device_attribute, dev_attr)
#define to_sensor_dev_attr_2(attr) container_of(attr, struct sensor_device_attribute_2, dev_attr)

#define SENSOR_ATTR(file, mode, reader, writer, number) \
	{ .dev_attr = __ATTR(file, mode, reader, writer), .index = number }
#define SENSOR_ATTR_2(file, mode, reader, writer, first, second) \
	{ .dev_attr = __ATTR(file, mode, reader, writer), .index = second, .nr = first }
#define SENSOR_DEVICE_ATTR(file, ...) \
	struct sensor_device_attribute sensor_dev_attr_##file = SENSOR_ATTR(file, __VA_ARGS__)
#define SENSOR_DEVICE_ATTR_2(file, ...) \
	struct sensor_device_attribute_2 sensor_dev_attr_##file = SENSOR_ATTR_2(file, __VA_ARGS__)

/* These take the stem of STEM_show() and STEM_store(). */
#define SENSOR_ATTR_RO(file, stem, ...) SENSOR_ATTR(file, 0444, stem##_show, NULL, __VA_ARGS__)
#define SENSOR_ATTR_WO(file, stem, ...) SENSOR_ATTR(file, 0200, NULL, stem##_store, __VA_ARGS__)
#define SENSOR_ATTR_RW(file, stem, ...) \
	SENSOR_ATTR(file, 0644, stem##_show, stem##_store, __VA_ARGS__)
#define SENSOR_ATTR_2_RO(file, stem, ...) SENSOR_ATTR_2(file, 0444, stem##_show, NULL, __VA_ARGS__)
#define SENSOR_ATTR_2_WO(file, stem, ...) SENSOR_ATTR_2(file, 0200, NULL, stem##_store, __VA_ARGS__)
#define SENSOR_ATTR_2_RW(file, stem, ...) \
	SENSOR_ATTR_2(file, 0644, stem##_show, stem##_store, __VA_ARGS__)
#define SENSOR_DEVICE_ATTR_RO(file, stem, ...) \
	SENSOR_DEVICE_ATTR(file, 0444, stem##_show, NULL, __VA_ARGS__)
#define SENSOR_DEVICE_ATTR_WO(file, stem, ...) \
	SENSOR_DEVICE_ATTR(file, 0200, NULL, stem##_store, __VA_ARGS__)
#define SENSOR_DEVICE_ATTR_RW(file, stem, ...) \
	SENSOR_DEVICE_ATTR(file, 0644, stem##_show, stem##_store, __VA_ARGS__)
#define SENSOR_DEVICE_ATTR_2_RO(file, stem, ...) \
	SENSOR_DEVICE_ATTR_2(file, 0444, stem##_show, NULL, __VA_ARGS__)
#define SENSOR_DEVICE_ATTR_2_WO(file, stem, ...) \
	SENSOR_DEVICE_ATTR_2(file, 0200, NULL, stem##_store, __VA_ARGS__)
#define SENSOR_DEVICE_ATTR_2_RW(file, stem, ...) \
	SENSOR_DEVICE_ATTR_2(file, 0644, stem##_show, stem##_store, __VA_ARGS__)
