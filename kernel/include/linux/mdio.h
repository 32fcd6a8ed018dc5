/* The MDIO bus, over which a MAC reaches its PHYs and other devices. Every transfer may sleep. */
#pragma once

#include "linux/bitfield.h"
#include "linux/device.h"
#include "mdio/registers.h"

#define PHY_MAX_ADDR	32
#define MII_BUS_ID_SIZE 61
#define MDIO_NAME_SIZE	32

#define MDIO_DEVICE_FLAG_PHY 1		/* In a device's flags, */
#define MDIO_DEVICE_IS_PHY   0x80000000 /* and in a driver's. */

API_BEGIN
struct phy_device;
struct phy_package_shared;

struct mdio_device {
	struct device dev;
	struct mii_bus *bus;
	int addr;
	int flags;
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
	u32 phy_mask;		/* Addresses that are not to be scanned. */
	u32 phy_ignore_ta_mask; /* Those whose device does not pull the line low before it answers.
				 */
	int irq[PHY_MAX_ADDR];

	struct mutex mdio_lock;
	enum { MDIOBUS_ALLOCATED = 1, MDIOBUS_REGISTERED, MDIOBUS_UNREGISTERED } state;
	struct device dev;
	struct mdio_device *mdio_map[PHY_MAX_ADDR];
	struct phy_package_shared *shared[PHY_MAX_ADDR];
};

#define to_mii_bus(device)     container_of(device, struct mii_bus, dev)
#define to_mdio_device(device) container_of(device, struct mdio_device, dev)

extern const struct bus_type mdio_bus_type;

/* With @priv_size zeroed bytes at bus->priv. NULL on failure. */
struct mii_bus *mdiobus_alloc_size(size_t priv_size);
struct mii_bus *devm_mdiobus_alloc_size(struct device *dev, int priv_size);
#define mdiobus_alloc()		mdiobus_alloc_size(0)
#define devm_mdiobus_alloc(dev) devm_mdiobus_alloc_size(dev, 0)
void mdiobus_free(struct mii_bus *bus);

/* Registering scans for PHYs, and unregistering removes every device. */
int __mdiobus_register(struct mii_bus *bus, struct module *owner);
int __devm_mdiobus_register(struct device *dev, struct mii_bus *bus, struct module *owner);
#define mdiobus_register(bus)		__mdiobus_register(bus, THIS_MODULE)
#define devm_mdiobus_register(dev, bus) __devm_mdiobus_register(dev, bus, THIS_MODULE)
void mdiobus_unregister(struct mii_bus *bus);
/* With a reference to its dev, or NULL. */
struct mii_bus *mdio_find_bus(const char *id);

/* With no reference, or NULL. */
struct phy_device *mdiobus_get_phy(struct mii_bus *bus, int address);
bool mdiobus_is_registered_device(struct mii_bus *bus, int address);

/* A device that is no PHY, such as a switch or a PCS, is matched by its node's "compatible". */
struct mdio_driver_common {
	struct device_driver driver;
	unsigned int flags;
};

struct mdio_driver {
	struct mdio_driver_common mdiodrv;
	int (*probe)(struct mdio_device *mdiodev);
	void (*remove)(struct mdio_device *mdiodev);
	void (*shutdown)(struct mdio_device *mdiodev);
};

int mdio_driver_register(struct mdio_driver *driver);
static inline void mdio_driver_unregister(struct mdio_driver *driver)
{
	driver_unregister(&driver->mdiodrv.driver);
}
#define mdio_module_driver(driver) \
	module_driver(driver, mdio_driver_register, mdio_driver_unregister)

/* Removing undoes registering, and freeing undoes creating, which gives an ERR_PTR() on failure. */
struct mdio_device *mdio_device_create(struct mii_bus *bus, int address);
int mdio_device_register(struct mdio_device *mdiodev);
void mdio_device_remove(struct mdio_device *mdiodev);
static inline void mdio_device_get(struct mdio_device *mdiodev) { get_device(&mdiodev->dev); }
static inline void mdio_device_free(struct mdio_device *mdiodev) { put_device(&mdiodev->dev); }
#define mdio_device_put			   mdio_device_free
#define mdiodev_get_drvdata(mdiodev)	   dev_get_drvdata(&(mdiodev)->dev)
#define mdiodev_set_drvdata(mdiodev, data) dev_set_drvdata(&(mdiodev)->dev, data)

/*
 * Registers. The forms with underscores are for callers that hold mdio_lock, and those with _nested
 * for a bus that is reached through another. The _changed forms return 1 if they made a difference.
 */
int __mdiobus_read(struct mii_bus *bus, int address, u32 reg);
int mdiobus_read(struct mii_bus *bus, int address, u32 reg);
int __mdiobus_write(struct mii_bus *bus, int address, u32 reg, u16 value);
int mdiobus_write(struct mii_bus *bus, int address, u32 reg, u16 value);
int __mdiobus_modify_changed(struct mii_bus *bus, int address, u32 reg, u16 mask, u16 set);
int mdiobus_modify_changed(struct mii_bus *bus, int address, u32 reg, u16 mask, u16 set);
int __mdiobus_c45_read(struct mii_bus *bus, int address, int mmd, u32 reg);
int mdiobus_c45_read(struct mii_bus *bus, int address, int mmd, u32 reg);
int __mdiobus_c45_write(struct mii_bus *bus, int address, int mmd, u32 reg, u16 value);
int mdiobus_c45_write(struct mii_bus *bus, int address, int mmd, u32 reg, u16 value);
int mdiobus_c45_modify_changed(struct mii_bus *bus, int address, int mmd, u32 reg, u16 mask,
			       u16 set);

static inline int __mdio_error(int result) { return result < 0 ? result : 0; }
API_END

#define __mdiobus_modify(...)	 __mdio_error(__mdiobus_modify_changed(__VA_ARGS__))
#define mdiobus_modify(...)	 __mdio_error(mdiobus_modify_changed(__VA_ARGS__))
#define mdiobus_c45_modify(...)	 __mdio_error(mdiobus_c45_modify_changed(__VA_ARGS__))
#define mdiobus_read_nested	 mdiobus_read
#define mdiobus_write_nested	 mdiobus_write
#define mdiobus_c45_read_nested	 mdiobus_c45_read
#define mdiobus_c45_write_nested mdiobus_c45_write

/* The same for a device. */
#define __mdiodev_access(access, mdiodev, ...) access((mdiodev)->bus, (mdiodev)->addr, __VA_ARGS__)
#define __mdiodev_read(...)		       __mdiodev_access(__mdiobus_read, __VA_ARGS__)
#define mdiodev_read(...)		       __mdiodev_access(mdiobus_read, __VA_ARGS__)
#define __mdiodev_write(...)		       __mdiodev_access(__mdiobus_write, __VA_ARGS__)
#define mdiodev_write(...)		       __mdiodev_access(mdiobus_write, __VA_ARGS__)
#define __mdiodev_modify(...)		       __mdiodev_access(__mdiobus_modify, __VA_ARGS__)
#define mdiodev_modify(...)		       __mdiodev_access(mdiobus_modify, __VA_ARGS__)
#define __mdiodev_modify_changed(...)	__mdiodev_access(__mdiobus_modify_changed, __VA_ARGS__)
#define mdiodev_modify_changed(...)	__mdiodev_access(mdiobus_modify_changed, __VA_ARGS__)
#define mdiodev_c45_read(...)		__mdiodev_access(mdiobus_c45_read, __VA_ARGS__)
#define mdiodev_c45_write(...)		__mdiodev_access(mdiobus_c45_write, __VA_ARGS__)
#define mdiodev_c45_modify(...)		__mdiodev_access(mdiobus_c45_modify, __VA_ARGS__)
#define mdiodev_c45_modify_changed(...) __mdiodev_access(mdiobus_c45_modify_changed, __VA_ARGS__)
