/* An MDIO bus that is made of two pins. */
#pragma once

#include "linux/phy.h"

API_BEGIN
struct mdiobb_ctrl;

struct mdiobb_ops {
	struct module *owner;
	void (*set_mdc)(struct mdiobb_ctrl *pins, int level);
	void (*set_mdio_dir)(struct mdiobb_ctrl *pins, int output);
	void (*set_mdio_data)(struct mdiobb_ctrl *pins, int level);
	int (*get_mdio_data)(struct mdiobb_ctrl *pins);
};

struct mdiobb_ctrl {
	const struct mdiobb_ops *ops;
	/* For a device that wants other operation codes than clause 22's. */
	unsigned int override_op_c22;
	u8 op_c22_read, op_c22_write;
};

/* It has the four operations below, and @pins as its priv. NULL on failure. */
struct mii_bus *alloc_mdio_bitbang(struct mdiobb_ctrl *pins);
void free_mdio_bitbang(struct mii_bus *bus);

int mdiobb_read_c22(struct mii_bus *bus, int address, int reg);
int mdiobb_write_c22(struct mii_bus *bus, int address, int reg, u16 value);
int mdiobb_read_c45(struct mii_bus *bus, int address, int mmd, int reg);
int mdiobb_write_c45(struct mii_bus *bus, int address, int mmd, int reg, u16 value);
API_END
