/* The PHY library as a PHY's driver uses it, which linux/phy.h includes. */
#pragma once

#include "linux/phy.h"

/* phy_driver.flags */
#define PHY_IS_INTERNAL	     0x1
#define PHY_RST_AFTER_CLK_EN 0x2
#define PHY_POLL_CABLE_TEST  0x4

#define PHY_ID_MATCH_EXACT(id) .phy_id = (id), .phy_id_mask = 0xffffffff
#define PHY_ID_MATCH_MODEL(id) .phy_id = (id), .phy_id_mask = 0xfffffff0

API_BEGIN
/* Where an operation is left out, the genphy_ one is used, or nothing is done. */
struct phy_driver {
	struct {
		struct device_driver driver;
	} mdiodrv;
	u32 phy_id, phy_id_mask;
	const char *name;
	const unsigned long *features;
	u32 flags;
	const void *driver_data;

	int (*match_phy_device)(struct phy_device *phydev);
	int (*probe)(struct phy_device *phydev);
	void (*remove)(struct phy_device *phydev);
	int (*get_features)(struct phy_device *phydev);
	int (*soft_reset)(struct phy_device *phydev);
	int (*config_init)(struct phy_device *phydev);
	int (*config_aneg)(struct phy_device *phydev);
	int (*read_status)(struct phy_device *phydev);
	void (*link_change_notify)(struct phy_device *phydev);
	int (*suspend)(struct phy_device *phydev);
	int (*resume)(struct phy_device *phydev);
	/* Follows phydev->interrupts. */
	int (*config_intr)(struct phy_device *phydev);
	irqreturn_t (*handle_interrupt)(struct phy_device *phydev);
	int (*read_mmd)(struct phy_device *phydev, int mmd, u16 reg);
	int (*write_mmd)(struct phy_device *phydev, int mmd, u16 reg, u16 value);
	int (*cable_test_start)(struct phy_device *phydev);
	int (*cable_test_get_status)(struct phy_device *phydev, bool *finished);
	int (*get_sset_count)(struct phy_device *phydev);
	void (*get_strings)(struct phy_device *phydev, u8 *names);
	void (*get_stats)(struct phy_device *phydev, struct ethtool_stats *stats, u64 *values);
};

int phy_drivers_register(struct phy_driver *drivers, int count, struct module *owner);
void phy_drivers_unregister(struct phy_driver *drivers, int count);

#define module_phy_driver(drivers)                                                      \
	static int __init phy_module_init(void)                                         \
	{                                                                               \
		return phy_drivers_register(drivers, ARRAY_SIZE(drivers), THIS_MODULE); \
	}                                                                               \
	static void __exit phy_module_exit(void)                                        \
	{                                                                               \
		phy_drivers_unregister(drivers, ARRAY_SIZE(drivers));                   \
	}                                                                               \
	module_init(phy_module_init) module_exit(phy_module_exit)

/* The modes in which clause 45's first EEE register can offer EEE. */
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_eee_cap1_features);
#define PHY_EEE_CAP1_FEATURES phy_eee_cap1_features

static inline bool phy_id_compare(u32 a, u32 b, u32 mask) { return !((a ^ b) & mask); }

static inline bool phydev_id_compare(struct phy_device *phydev, u32 id)
{
	return phy_id_compare(id, phydev->phy_id, phydev->drv->phy_id_mask);
}

static inline bool phy_interrupt_is_valid(const struct phy_device *phydev)
{
	return phydev->irq > 0;
}

static inline const char *phydev_name(const struct phy_device *phydev)
{
	return dev_name(&phydev->mdio.dev);
}

#define phydev_err(phydev, ...)	 dev_err(&(phydev)->mdio.dev, __VA_ARGS__)
#define phydev_warn(phydev, ...) dev_warn(&(phydev)->mdio.dev, __VA_ARGS__)
#define phydev_info(phydev, ...) dev_info(&(phydev)->mdio.dev, __VA_ARGS__)
#define phydev_dbg(phydev, ...)	 dev_dbg(&(phydev)->mdio.dev, __VA_ARGS__)

/* Registers. A failure is a negative errno. The forms with underscores need the bus locked. */
static inline void phy_lock_mdio_bus(struct phy_device *phydev)
{
	mutex_lock(&phydev->mdio.bus->mdio_lock);
}

static inline void phy_unlock_mdio_bus(struct phy_device *phydev)
{
	mutex_unlock(&phydev->mdio.bus->mdio_lock);
}

static inline int phy_read(struct phy_device *phydev, u32 reg)
{
	return mdiobus_read(phydev->mdio.bus, phydev->mdio.addr, reg);
}

static inline int __phy_read(struct phy_device *phydev, u32 reg)
{
	return __mdiobus_read(phydev->mdio.bus, phydev->mdio.addr, reg);
}

static inline int phy_write(struct phy_device *phydev, u32 reg, u16 value)
{
	return mdiobus_write(phydev->mdio.bus, phydev->mdio.addr, reg, value);
}

static inline int __phy_write(struct phy_device *phydev, u32 reg, u16 value)
{
	return __mdiobus_write(phydev->mdio.bus, phydev->mdio.addr, reg, value);
}

int phy_read_mmd(struct phy_device *phydev, int mmd, u32 reg);
int phy_write_mmd(struct phy_device *phydev, int mmd, u32 reg, u16 value);

/* These clear @mask and then set @set. The _changed forms return 1 if that made a difference. */
int __phy_modify_changed(struct phy_device *phydev, u32 reg, u16 mask, u16 set);
int phy_modify_changed(struct phy_device *phydev, u32 reg, u16 mask, u16 set);
int phy_modify(struct phy_device *phydev, u32 reg, u16 mask, u16 set);
int phy_modify_mmd_changed(struct phy_device *phydev, int mmd, u32 reg, u16 mask, u16 set);
int phy_modify_mmd(struct phy_device *phydev, int mmd, u32 reg, u16 mask, u16 set);
#define phy_set_bits(phydev, reg, bits)		   phy_modify(phydev, reg, 0, bits)
#define phy_clear_bits(phydev, reg, bits)	   phy_modify(phydev, reg, bits, 0)
#define phy_set_bits_mmd(phydev, mmd, reg, bits)   phy_modify_mmd(phydev, mmd, reg, 0, bits)
#define phy_clear_bits_mmd(phydev, mmd, reg, bits) phy_modify_mmd(phydev, mmd, reg, bits, 0)

/* As read_poll_timeout(), but a read that fails ends it with that error. */
#define phy_read_poll_timeout(phydev, reg, value, condition, ...)                               \
	({                                                                                      \
		int __read;                                                                     \
		int __waited = read_poll_timeout(phy_read, __read,                              \
						 ((value) = __read, __read < 0 || (condition)), \
						 __VA_ARGS__, phydev, reg);                     \
		__read < 0 ? __read : __waited;                                                 \
	})

/* The operations of a PHY that has only the standard registers. */
int genphy_read_abilities(struct phy_device *phydev);
int genphy_soft_reset(struct phy_device *phydev);
int genphy_config_aneg(struct phy_device *phydev);
int genphy_restart_aneg(struct phy_device *phydev);
int genphy_update_link(struct phy_device *phydev);
int genphy_read_status(struct phy_device *phydev);
int genphy_suspend(struct phy_device *phydev);
int genphy_resume(struct phy_device *phydev);

/* For a PHY whose registers 13 and 14 are something else, and must not be touched. */
static inline int genphy_read_mmd_unsupported(struct phy_device *phydev, int mmd, u16 reg)
{
	return -EOPNOTSUPP;
}

static inline int genphy_write_mmd_unsupported(struct phy_device *phydev, int mmd, u16 reg,
					       u16 value)
{
	return -EOPNOTSUPP;
}

/* For handle_interrupt(): look at the link now, or give up on a PHY that does not answer. */
void phy_trigger_machine(struct phy_device *phydev);
void phy_error(struct phy_device *phydev);

/* Several PHYs in one chip, which share state under the address of the first. */
struct phy_package_shared {
	u8 base_addr;
	refcount_t refcnt;
	unsigned long flags;
	size_t priv_size;
	void *priv;
};

int devm_phy_package_join(struct device *dev, struct phy_device *phydev, int base_address,
			  size_t priv_size);

/* Each is true for only the first PHY of the package to ask. */
static inline bool phy_package_init_once(struct phy_device *phydev)
{
	return phydev->shared && !test_and_set_bit(0, &phydev->shared->flags);
}

static inline bool phy_package_probe_once(struct phy_device *phydev)
{
	return phydev->shared && !test_and_set_bit(1, &phydev->shared->flags);
}
API_END
