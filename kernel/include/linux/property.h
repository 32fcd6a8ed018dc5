/* A device's properties, whatever describes them. Here that is the device tree; see linux/of.h. */
#pragma once

#include "linux/device.h"

API_BEGIN
/* The data of the entry in its driver's of_match_table that matched. */
const void *device_get_match_data(const struct device *dev);

bool device_property_present(const struct device *dev, const char *name);
#define device_property_read_bool device_property_present
int device_property_read_u32(const struct device *dev, const char *name, u32 *value);
int device_property_read_string(const struct device *dev, const char *name, const char **value);
API_END
