/* MDIO buses and PHYs that the device tree describes. */
#pragma once

#include "linux/of.h"
#include "linux/phy.h"

API_BEGIN
/* Registers the bus with the PHYs that are children of @node, or scans for some if that is NULL. */
int __of_mdiobus_register(struct mii_bus *bus, struct device_node *node, struct module *owner);
int __devm_of_mdiobus_register(struct device *dev, struct mii_bus *bus, struct device_node *node,
			       struct module *owner);
#define of_mdiobus_register(bus, node) __of_mdiobus_register(bus, node, THIS_MODULE)
#define devm_of_mdiobus_register(dev, bus, node) \
	__devm_of_mdiobus_register(dev, bus, node, THIS_MODULE)

/* The node's "reg", or an error that has been logged. */
int of_mdio_parse_addr(struct device *dev, const struct device_node *node);
bool of_mdiobus_child_is_phy(struct device_node *node);
/* Registers a PHY from get_phy_device() as the one that the node describes. */
int of_mdiobus_phy_device_register(struct mii_bus *bus, struct phy_device *phydev,
				   struct device_node *node, u32 address);

/* Each with a reference to its dev, or NULL. */
struct mii_bus *of_mdio_find_bus(struct device_node *node);
struct mdio_device *of_mdio_find_device(struct device_node *node);
struct phy_device *of_phy_find_device(struct device_node *phy_node);

/* These give NULL on failure. The second follows the "phy-handle" and "phy-mode" of the MAC's node.
 */
struct phy_device *of_phy_connect(struct net_device *dev, struct device_node *phy_node,
				  void (*handler)(struct net_device *), u32 flags,
				  phy_interface_t interface);
struct phy_device *of_phy_get_and_connect(struct net_device *dev, struct device_node *mac_node,
					  void (*handler)(struct net_device *));

/* A MAC that is wired straight to another has a "fixed-link" child, for which a PHY is made up. */
bool of_phy_is_fixed_link(struct device_node *mac_node);
int of_phy_register_fixed_link(struct device_node *mac_node);
void of_phy_deregister_fixed_link(struct device_node *mac_node);
API_END
