/* Made-up PHYs, for links that have none. They can have 10, 100 or 1000 Mbit/s. */
#pragma once

#include "linux/phy.h"

API_BEGIN
struct fixed_phy_status {
	int link, speed, duplex, pause, asym_pause;
};

/* @node may be NULL. ERR_PTR() on failure. */
struct phy_device *fixed_phy_register(unsigned int irq, struct fixed_phy_status *status,
				      struct device_node *node);
void fixed_phy_unregister(struct phy_device *phydev);

/* Has @update asked for the link whenever the PHY is read. */
int fixed_phy_set_link_update(struct phy_device *phydev,
			      int (*update)(struct net_device *dev,
					    struct fixed_phy_status *status));
/* A ready-made ndo_change_carrier(). */
int fixed_phy_change_carrier(struct net_device *dev, bool carrier);
API_END
