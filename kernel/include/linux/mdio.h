/* The MDIO bus, over which a MAC reaches its PHYs. Every transfer may sleep. */
#pragma once

#include "linux/device.h"
#include "linux/mii.h"

#define PHY_MAX_ADDR	32
#define MII_BUS_ID_SIZE 61

/* Clause 45's devices and registers. */
#define MDIO_MMD_PMAPMD	   1
#define MDIO_MMD_PCS	   3
#define MDIO_MMD_AN	   7
#define MDIO_MMD_VEND1	   30
#define MDIO_MMD_VEND2	   31
#define MDIO_DEVID1	   2
#define MDIO_DEVID2	   3
#define MDIO_PCS_EEE_ABLE  20
#define MDIO_AN_EEE_ADV	   60
#define MDIO_AN_EEE_LPABLE 61
#define MDIO_EEE_100TX	   0x0002
#define MDIO_EEE_1000T	   0x0004

API_BEGIN
struct phy_device;
struct phy_package_shared;

struct mdio_device {
	struct device dev;
	struct mii_bus *bus;
	int addr;
};

struct mii_bus {
	struct module *owner;
	const char *name;
	char id[MII_BUS_ID_SIZE]; /* Unique among buses. */
	void *priv;
	struct device *parent;
	/* With mdio_lock held. A read gives the value or a negative errno. */
	int (*read)(struct mii_bus *bus, int address, int reg);
	int (*write)(struct mii_bus *bus, int address, int reg, u16 value);
	int (*read_c45)(struct mii_bus *bus, int address, int mmd, int reg);
	int (*write_c45)(struct mii_bus *bus, int address, int mmd, int reg, u16 value);
	int (*reset)(struct mii_bus *bus);
	u32 phy_mask; /* Addresses that are not to be scanned. */
	int irq[PHY_MAX_ADDR];

	struct mutex mdio_lock;
	enum { MDIOBUS_ALLOCATED = 1, MDIOBUS_REGISTERED, MDIOBUS_UNREGISTERED } state;
	struct device dev;
	struct mdio_device *mdio_map[PHY_MAX_ADDR];
	struct phy_package_shared *shared[PHY_MAX_ADDR];
};

extern const struct bus_type mdio_bus_type;

/* With @priv_size zeroed bytes at bus->priv. NULL on failure. */
struct mii_bus *mdiobus_alloc_size(size_t priv_size);
struct mii_bus *devm_mdiobus_alloc_size(struct device *dev, int priv_size);
#define mdiobus_alloc()		mdiobus_alloc_size(0)
#define devm_mdiobus_alloc(dev) devm_mdiobus_alloc_size(dev, 0)
void mdiobus_free(struct mii_bus *bus);

/* Registering scans for PHYs, and unregistering removes them. */
int __mdiobus_register(struct mii_bus *bus, struct module *owner);
#define mdiobus_register(bus) __mdiobus_register(bus, THIS_MODULE)
void mdiobus_unregister(struct mii_bus *bus);

/* With no reference, or NULL. */
struct phy_device *mdiobus_get_phy(struct mii_bus *bus, int address);

static inline bool mdiobus_is_registered_device(struct mii_bus *bus, int address)
{
	return mdiobus_get_phy(bus, address);
}

/* The forms with underscores are for callers that hold mdio_lock. */
int mdiobus_read(struct mii_bus *bus, int address, u32 reg);
int mdiobus_write(struct mii_bus *bus, int address, u32 reg, u16 value);
int __mdiobus_read(struct mii_bus *bus, int address, u32 reg);
int __mdiobus_write(struct mii_bus *bus, int address, u32 reg, u16 value);
API_END
