/* Power supplies, as a device's driver uses them. Enabling counts. All of these sleep. */
#pragma once

#include "linux/err.h"

API_BEGIN
struct device;
struct regulator;

struct regulator_bulk_data {
	const char *supply;
	struct regulator *consumer;
};

/*
 * The supply that the node's "@name-supply" points to, or an ERR_PTR(). If there is no such
 * property, the _optional forms give -ENODEV and the others a supply that is always on.
 */
struct regulator *regulator_get(struct device *dev, const char *name);
struct regulator *regulator_get_optional(struct device *dev, const char *name);
struct regulator *devm_regulator_get(struct device *dev, const char *name);
struct regulator *devm_regulator_get_optional(struct device *dev, const char *name);
/* It must have been disabled as often as it was enabled. */
void regulator_put(struct regulator *regulator);

/* Gets it, and keeps it on until the driver goes. */
int devm_regulator_get_enable(struct device *dev, const char *name);

int devm_regulator_get_enable_optional(struct device *dev, const char *name);
/* As the last, and gives its voltage. */
int devm_regulator_get_enable_read_voltage(struct device *dev, const char *name);

/* Several at once: all of them, or none. */
int devm_regulator_bulk_get(struct device *dev, int count, struct regulator_bulk_data *supplies);
int devm_regulator_bulk_get_enable(struct device *dev, int count, const char *const *names);
int regulator_bulk_enable(int count, struct regulator_bulk_data *supplies);
int regulator_bulk_disable(int count, struct regulator_bulk_data *supplies);

int regulator_enable(struct regulator *regulator);
int regulator_disable(struct regulator *regulator);
int regulator_is_enabled(struct regulator *regulator);
/* In microvolts, or a negative errno. */
int regulator_get_voltage(struct regulator *regulator);
API_END
