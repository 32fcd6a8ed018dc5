/* Blocks of odd registers that several drivers share. Each call gives a regmap or an ERR_PTR(). */
#pragma once

#include "linux/of.h"
#include "linux/regmap.h"

API_BEGIN
/* The node must be compatible with "syscon". */
struct regmap *syscon_node_to_regmap(struct device_node *node);
struct regmap *syscon_regmap_lookup_by_phandle(struct device_node *node, const char *property);
struct regmap *syscon_regmap_lookup_by_compatible(const char *compatible);

/* For any node that has registers. */
struct regmap *device_node_to_regmap(struct device_node *node);
/* Also gives the @count cells after the phandle. */
struct regmap *syscon_regmap_lookup_by_phandle_args(struct device_node *node, const char *property,
						    int count, unsigned int *arguments);
API_END
