/*
 * Reset lines, which a node names in "resets". A shared one is released while any user has it
 * deasserted. A NULL one is optional and absent: calls on it succeed.
 */
#pragma once

#include "linux/of.h"

API_BEGIN
struct reset_control;

/* @name is from "reset-names", and overrides @index; with neither, it is all of them. ERR_PTR() on
 * failure. */
struct reset_control *__of_reset_control_get(struct device_node *node, const char *name, int index,
					     bool shared, bool optional);
struct reset_control *__devm_reset_control_get(struct device *dev, const char *name, int index,
					       bool shared, bool optional);
void reset_control_put(struct reset_control *line);

int reset_control_assert(struct reset_control *line);
int reset_control_deassert(struct reset_control *line);
/* One pulse. A shared line gets only its first. */
int reset_control_reset(struct reset_control *line);
/* Positive while it is asserted. */
int reset_control_status(struct reset_control *line);
/* Gets, pulses and puts the device's first. */
int __device_reset(struct device *dev, bool optional);

/* Lets a shared line be pulsed again. */
int reset_control_rearm(struct reset_control *line);
API_END

#define device_reset(dev)	   __device_reset(dev, false)
#define device_reset_optional(dev) __device_reset(dev, true)

#define devm_reset_control_get_exclusive(dev, name) \
	__devm_reset_control_get(dev, name, 0, false, false)
#define devm_reset_control_array_get_exclusive(dev) \
	__devm_reset_control_get(dev, NULL, -1, false, false)
#define of_reset_control_get_exclusive(node, name) \
	__of_reset_control_get(node, name, 0, false, false)
#define reset_control_get_exclusive(dev, name) of_reset_control_get_exclusive((dev)->of_node, name)
#define devm_reset_control_get_exclusive_by_index(dev, index) \
	__devm_reset_control_get(dev, NULL, index, false, false)
#define devm_reset_control_get_shared(dev, name) __devm_reset_control_get(dev, name, 0, true, false)
#define devm_reset_control_array_get_shared(dev) \
	__devm_reset_control_get(dev, NULL, -1, true, false)
#define of_reset_control_get_shared(node, name) __of_reset_control_get(node, name, 0, true, false)
#define reset_control_get_shared(dev, name)	of_reset_control_get_shared((dev)->of_node, name)
#define devm_reset_control_get_shared_by_index(dev, index) \
	__devm_reset_control_get(dev, NULL, index, true, false)
#define devm_reset_control_get_optional_exclusive(dev, name) \
	__devm_reset_control_get(dev, name, 0, false, true)
#define devm_reset_control_array_get_optional_exclusive(dev) \
	__devm_reset_control_get(dev, NULL, -1, false, true)
#define of_reset_control_get_optional_exclusive(node, name) \
	__of_reset_control_get(node, name, 0, false, true)
#define reset_control_get_optional_exclusive(dev, name) \
	of_reset_control_get_optional_exclusive((dev)->of_node, name)
#define devm_reset_control_get_optional_shared(dev, name) \
	__devm_reset_control_get(dev, name, 0, true, true)
#define devm_reset_control_array_get_optional_shared(dev) \
	__devm_reset_control_get(dev, NULL, -1, true, true)
#define of_reset_control_get_optional_shared(node, name) \
	__of_reset_control_get(node, name, 0, true, true)
#define reset_control_get_optional_shared(dev, name) \
	of_reset_control_get_optional_shared((dev)->of_node, name)
#define devm_reset_control_get		devm_reset_control_get_exclusive
#define devm_reset_control_get_optional devm_reset_control_get_optional_exclusive
#define devm_reset_control_get_by_index devm_reset_control_get_exclusive_by_index
#define of_reset_control_get		of_reset_control_get_exclusive
