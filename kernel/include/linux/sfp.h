/* Cages for pluggable modules. Without CONFIG_SFP there is none, so no module is ever inserted. */
#pragma once

#include "linux/phy.h"

API_BEGIN
struct sfp_eeprom_id;

struct sfp_upstream_ops {
	void (*attach)(void *upstream, struct sfp_bus *bus);
	void (*detach)(void *upstream, struct sfp_bus *bus);
	int (*connect_phy)(void *upstream, struct phy_device *phydev);
	void (*disconnect_phy)(void *upstream, struct phy_device *phydev);
	int (*module_insert)(void *upstream, const struct sfp_eeprom_id *id);
	void (*module_remove)(void *upstream);
	void (*link_up)(void *upstream);
	void (*link_down)(void *upstream);
};

static inline int phy_sfp_probe(struct phy_device *phydev, const struct sfp_upstream_ops *ops)
{
	return 0;
}

static inline void phy_sfp_attach(void *upstream, struct sfp_bus *bus) {}
static inline void phy_sfp_detach(void *upstream, struct sfp_bus *bus) {}
static inline int phy_sfp_connect_phy(void *upstream, struct phy_device *phydev) { return 0; }
static inline void phy_sfp_disconnect_phy(void *upstream, struct phy_device *phydev) {}

static inline int sfp_parse_port(struct sfp_bus *bus, const struct sfp_eeprom_id *id,
				 unsigned long *modes)
{
	return PORT_OTHER;
}
static inline void sfp_parse_support(struct sfp_bus *bus, const struct sfp_eeprom_id *id,
				     unsigned long *modes, unsigned long *interfaces)
{
}
static inline phy_interface_t sfp_select_interface(struct sfp_bus *bus, const unsigned long *modes)
{
	return PHY_INTERFACE_MODE_NA;
}
API_END
