// SPDX-License-Identifier: GPL-2.0-only
/* The MDIO bus. The PHY library serialises its transfers. */

#include <linux/bitfield.h>
#include <linux/iopoll.h>
#include <linux/of.h>
#include <linux/of_mdio.h>

#include "enet.h"

#define ENET_MDC_MAX_HZ	     2500000
#define ENET_MDIO_POLL_US    30 /* About one frame. */
#define ENET_MDIO_TIMEOUT_US 30000

/* Returns the frame's data, or a negative errno. */
static int enet_mdio_transfer(struct mii_bus *bus, int address, int reg, u32 frame)
{
	struct enet *enet = bus->priv;
	u32 events;
	int err;

	enet_write(enet, ENET_EIR, ENET_EVENT_MII);
	enet_write(enet, ENET_MMFR,
		   frame | FIELD_PREP(ENET_MMFR_PA, address) | FIELD_PREP(ENET_MMFR_RA, reg));

	err = readl_poll_timeout(enet->regs + ENET_EIR, events, events & ENET_EVENT_MII,
				 ENET_MDIO_POLL_US, ENET_MDIO_TIMEOUT_US);
	if (err)
		return err;

	return FIELD_GET(ENET_MMFR_DATA, enet_read(enet, ENET_MMFR));
}

static int enet_mdio_read(struct mii_bus *bus, int address, int reg)
{
	return enet_mdio_transfer(bus, address, reg, ENET_MMFR_READ);
}

static int enet_mdio_write(struct mii_bus *bus, int address, int reg, u16 value)
{
	return min(enet_mdio_transfer(bus, address, reg, ENET_MMFR_WRITE | value), 0);
}

static void enet_mdio_remove(void *bus)
{
	mdiobus_unregister(bus);
	mdiobus_free(bus);
}

static int enet_mdio_register(struct enet *enet, struct device_node *node)
{
	struct mii_bus *bus = mdiobus_alloc();
	int err;

	if (!bus)
		return -ENOMEM;

	bus->name = "enet";
	bus->parent = enet->dev;
	bus->priv = enet;
	bus->read = enet_mdio_read;
	bus->write = enet_mdio_write;
	strscpy(bus->id, dev_name(enet->dev));

	err = of_mdiobus_register(bus, node);
	if (err) {
		mdiobus_free(bus);
		return err;
	}
	return devm_add_action_or_reset(enet->dev, enet_mdio_remove, bus);
}

int enet_mdio_init(struct enet *enet)
{
	unsigned int divider = DIV_ROUND_UP(enet->ipg_rate, 2 * ENET_MDC_MAX_HZ);
	struct device_node *node;
	int err;

	/* Starting the clock would send whatever frame was left in MMFR. */
	enet_write(enet, ENET_MMFR, 0);
	enet_write(enet, ENET_MSCR, FIELD_PREP(ENET_MSCR_SPEED, divider - 1));

	/* A port whose PHY is on the other port's bus has no bus of its own. */
	node = of_get_child_by_name(enet->dev->of_node, "mdio");
	err = node ? enet_mdio_register(enet, node) : 0;
	of_node_put(node);
	return err;
}
