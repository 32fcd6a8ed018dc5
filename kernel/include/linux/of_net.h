/* What the device tree says about a MAC. Each gives 0, or -ENODEV or -EINVAL if it is silent. */
#pragma once

#include "linux/of.h"
#include "linux/phy.h"

API_BEGIN
int of_get_phy_mode(struct device_node *node, phy_interface_t *interface);
int of_get_mac_address(struct device_node *node, u8 *address);
/* Makes that the device's address. */
int of_get_ethdev_address(struct device_node *node, struct net_device *dev);
API_END
