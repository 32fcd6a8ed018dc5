/* Thermal zones and cooling, without CONFIG_THERMAL: neither can be registered. */
#pragma once

#include "linux/of.h"

#define THERMAL_NAME_LENGTH 20

API_BEGIN
struct thermal_zone_device;

struct thermal_cooling_device {
	const char *type;
	void *devdata;
};

struct thermal_cooling_device_ops {
	int (*get_max_state)(struct thermal_cooling_device *cooler, unsigned long *state);
	int (*get_cur_state)(struct thermal_cooling_device *cooler, unsigned long *state);
	int (*set_cur_state)(struct thermal_cooling_device *cooler, unsigned long state);
};

struct thermal_zone_device_ops {
	int (*get_temp)(struct thermal_zone_device *zone, int *millidegrees);
	int (*set_trips)(struct thermal_zone_device *zone, int low, int high);
};

static inline struct thermal_cooling_device *
devm_thermal_of_cooling_device_register(struct device *dev, struct device_node *node,
					const char *type, void *data,
					const struct thermal_cooling_device_ops *ops)
{
	return (struct thermal_cooling_device *)ERR_PTR(-ENODEV);
}
static inline struct thermal_zone_device *
devm_thermal_of_zone_register(struct device *dev, int id, void *data,
			      const struct thermal_zone_device_ops *ops)
{
	return (struct thermal_zone_device *)ERR_PTR(-ENOTSUPP);
}
static inline void *thermal_zone_device_priv(struct thermal_zone_device *zone) { return NULL; }

static inline struct thermal_cooling_device *
thermal_cooling_device_register(const char *type, void *data,
				const struct thermal_cooling_device_ops *ops)
{
	return (struct thermal_cooling_device *)ERR_PTR(-ENODEV);
}
static inline void thermal_cooling_device_unregister(struct thermal_cooling_device *cooler) {}
API_END
