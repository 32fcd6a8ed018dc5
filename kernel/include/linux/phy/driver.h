/* The PHY library as a PHY's driver uses it, which linux/phy.h includes. */
#pragma once

#include "linux/leds.h"
#include "linux/phy.h"

/* phy_driver.flags */
#define PHY_IS_INTERNAL		0x1
#define PHY_RST_AFTER_CLK_EN	0x2
#define PHY_POLL_CABLE_TEST	0x4
#define PHY_ALWAYS_CALL_SUSPEND 0x8 /* Even if it is to wake the system. */

#define PHY_ID_MATCH_EXACT(id)	.phy_id = (id), .phy_id_mask = 0xffffffff
#define PHY_ID_MATCH_MODEL(id)	.phy_id = (id), .phy_id_mask = 0xfffffff0
#define PHY_ID_MATCH_VENDOR(id) .phy_id = (id), .phy_id_mask = 0xfffffc00

#define PHY_PAIR_ALL (-1)

API_BEGIN
enum phy_led_modes { PHY_LED_ACTIVE_LOW, PHY_LED_INACTIVE_HIGH_IMPEDANCE, __PHY_LED_MODES_NUM };

struct phy_tdr_config {
	u32 first, last, step; /* In centimetres. */
	s8 pair;
};

/* Where an operation is left out, the genphy_ one is used, or nothing is done. */
struct phy_driver {
	struct mdio_driver_common mdiodrv;
	u32 phy_id, phy_id_mask;
	const char *name;
	const unsigned long *features;
	u32 flags;
	const void *driver_data;

	int (*match_phy_device)(struct phy_device *phydev);
	int (*probe)(struct phy_device *phydev);
	void (*remove)(struct phy_device *phydev);
	int (*get_features)(struct phy_device *phydev);
	int (*get_rate_matching)(struct phy_device *phydev, phy_interface_t interface);
	int (*soft_reset)(struct phy_device *phydev);
	int (*config_init)(struct phy_device *phydev);
	int (*config_aneg)(struct phy_device *phydev);
	int (*aneg_done)(struct phy_device *phydev);
	int (*read_status)(struct phy_device *phydev);
	void (*link_change_notify)(struct phy_device *phydev);
	int (*suspend)(struct phy_device *phydev);
	int (*resume)(struct phy_device *phydev);
	/* Follows phydev->interrupts. */
	int (*config_intr)(struct phy_device *phydev);
	irqreturn_t (*handle_interrupt)(struct phy_device *phydev);
	int (*set_loopback)(struct phy_device *phydev, bool enable);

	/* With the bus locked. */
	int (*read_mmd)(struct phy_device *phydev, int mmd, u16 reg);
	int (*write_mmd)(struct phy_device *phydev, int mmd, u16 reg, u16 value);
	int (*read_page)(struct phy_device *phydev);
	int (*write_page)(struct phy_device *phydev, int page);

	/* For ethtool. */
	void (*get_wol)(struct phy_device *phydev, struct ethtool_wolinfo *wol);
	int (*set_wol)(struct phy_device *phydev, struct ethtool_wolinfo *wol);
	int (*get_sset_count)(struct phy_device *phydev);
	void (*get_strings)(struct phy_device *phydev, u8 *names);
	void (*get_stats)(struct phy_device *phydev, struct ethtool_stats *stats, u64 *values);
	int (*get_tunable)(struct phy_device *phydev, struct ethtool_tunable *which, void *value);
	int (*set_tunable)(struct phy_device *phydev, struct ethtool_tunable *which,
			   const void *value);

	/* Nothing calls these without CONFIG_ETHTOOL_NETLINK... */
	int (*cable_test_start)(struct phy_device *phydev);
	int (*cable_test_tdr_start)(struct phy_device *phydev, const struct phy_tdr_config *config);
	int (*cable_test_get_status)(struct phy_device *phydev, bool *finished);
	int (*get_sqi)(struct phy_device *phydev);
	int (*get_sqi_max)(struct phy_device *phydev);
	/* ...or these without CONFIG_PHYLIB_LEDS. */
	int (*led_brightness_set)(struct phy_device *phydev, u8 led, enum led_brightness value);
	int (*led_blink_set)(struct phy_device *phydev, u8 led, unsigned long *on_ms,
			     unsigned long *off_ms);
	int (*led_polarity_set)(struct phy_device *phydev, int led, unsigned long modes);
	int (*led_hw_is_supported)(struct phy_device *phydev, u8 led, unsigned long rules);
	int (*led_hw_control_set)(struct phy_device *phydev, u8 led, unsigned long rules);
	int (*led_hw_control_get)(struct phy_device *phydev, u8 led, unsigned long *rules);
};

int phy_drivers_register(struct phy_driver *drivers, int count, struct module *owner);
void phy_drivers_unregister(struct phy_driver *drivers, int count);
#define phy_driver_register(driver, owner) phy_drivers_register(driver, 1, owner)
#define phy_driver_unregister(driver)	   phy_drivers_unregister(driver, 1)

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

static inline bool phy_id_compare(u32 a, u32 b, u32 mask) { return !((a ^ b) & mask); }

static inline bool phydev_id_compare(struct phy_device *phydev, u32 id)
{
	return phy_id_compare(id, phydev->phy_id, phydev->drv->phy_id_mask);
}

static inline bool phy_interrupt_is_valid(const struct phy_device *phydev)
{
	return phydev->irq > 0;
}
static inline bool phy_polling_mode(const struct phy_device *phydev)
{
	return phydev->irq == PHY_POLL;
}
static inline bool phy_on_sfp(const struct phy_device *phydev) { return false; }
static inline bool phy_is_internal(const struct phy_device *phydev) { return phydev->is_internal; }
static inline const char *phydev_name(const struct phy_device *phydev)
{
	return dev_name(&phydev->mdio.dev);
}

#define phydev_err(phydev, ...)	      dev_err(&(phydev)->mdio.dev, __VA_ARGS__)
#define phydev_err_probe(phydev, ...) dev_err_probe(&(phydev)->mdio.dev, __VA_ARGS__)
#define phydev_warn(phydev, ...)      dev_warn(&(phydev)->mdio.dev, __VA_ARGS__)
#define phydev_info(phydev, ...)      dev_info(&(phydev)->mdio.dev, __VA_ARGS__)
#define phydev_dbg(phydev, ...)	      dev_dbg(&(phydev)->mdio.dev, __VA_ARGS__)

/* For handle_interrupt(): look at the link now, or give up on a PHY that does not answer. */
void phy_trigger_machine(struct phy_device *phydev);
void phy_error(struct phy_device *phydev);

/*
 * @dev's "rx-internal-delay-ps" or "tx-...". With a table of the delays that the PHY has, in rising
 * order, the index of the nearest; with none, the picoseconds. 0 for neither table nor property.
 */
s32 phy_get_internal_delay(struct phy_device *phydev, struct device *dev, const int *delays,
			   int count, bool is_rx);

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
