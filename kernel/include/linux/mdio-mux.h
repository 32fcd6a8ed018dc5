/* A switch that joins one MDIO bus to one of several. */
#pragma once

#include "linux/of_mdio.h"

API_BEGIN
/*
 * Registers a bus for each child of @node. Before a transfer, @select is called with the child's
 * "reg" and with the one before, which is -1 at first. With no @parent, it is the
 * node's "mdio-parent-bus", and the probe is deferred until that is there.
 */
int mdio_mux_init(struct device *dev, struct device_node *node,
		  int (*select)(int current_child, int wanted, void *data), void **handle,
		  void *data, struct mii_bus *parent);
void mdio_mux_uninit(void *handle);
API_END
