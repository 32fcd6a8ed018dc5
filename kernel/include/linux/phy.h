/*
 * The PHY library, as a MAC's driver uses it: connect, start, be told of link changes, stop and
 * disconnect. linux/phy/driver.h has the side that a PHY's driver uses. Nearly all of it sleeps.
 */
#pragma once

#include "linux/iopoll.h"
#include "linux/mdio.h"
#include "linux/mii_timestamper.h"
#include "phy/interface.h"

#define PHY_ID_FMT "%s:%02x" /* A PHY's name, from its bus's id and its address. */

/* Values of irq that are not interrupts. */
#define PHY_POLL	  (-1)
#define PHY_MAC_INTERRUPT (-2)

#define PHY_INTERRUPT_DISABLED 0
#define PHY_INTERRUPT_ENABLED  1

/* dev_flags that mean the same to every PHY's driver. */
#define PHY_F_NO_IRQ	    0x80000000
#define PHY_F_RXC_ALWAYS_ON 0x40000000

API_BEGIN
enum phy_state { PHY_DOWN, PHY_READY, PHY_HALTED, PHY_ERROR, PHY_UP, PHY_RUNNING, PHY_NOLINK };

struct eee_config {
	u32 tx_lpi_timer;
	bool tx_lpi_enabled, eee_enabled;
};

struct phy_c45_device_ids {
	u32 devices_in_package, mmds_present; /* MDIO_DEVS_... */
	u32 device_ids[MDIO_MMD_NUM];
};

/* Several PHYs in one chip, which share state under the address of the first. */
struct phy_package_shared {
	u8 base_addr;
	refcount_t refcnt;
	unsigned long flags;
	size_t priv_size;
	void *priv;
};

struct phy_device {
	struct mdio_device mdio;
	const struct phy_driver *drv;
	u32 phy_id;
	struct phy_c45_device_ids c45_ids;
	u32 dev_flags; /* From the MAC's driver to the PHY's. */
	phy_interface_t interface;
	DECLARE_PHY_INTERFACE_MASK(possible_interfaces); /* Those that it may switch between. */
	DECLARE_PHY_INTERFACE_MASK(host_interfaces);
	enum phy_state state;
	int irq;
	void *priv;

	/* What was negotiated. With autoneg off, speed and duplex are what is asked for. */
	int speed, duplex, port, pause, asym_pause, rate_matching;
	unsigned int link : 1;
	unsigned int autoneg : 1;
	unsigned int autoneg_complete : 1;
	unsigned int interrupts : 1;
	unsigned int suspended : 1;
	unsigned int suspended_by_mdio_bus : 1;
	unsigned int mac_managed_pm : 1; /* The MAC's driver sees to suspend and resume. */
	unsigned int wol_enabled : 1;
	unsigned int loopback_enabled : 1;
	unsigned int is_c45 : 1;
	unsigned int is_internal : 1;
	unsigned int is_pseudo_fixed_link : 1;
	unsigned int is_gigabit_capable : 1;
	unsigned int default_timestamp : 1;
	unsigned int enable_tx_lpi : 1;
	u8 mdix, mdix_ctrl;
	u8 master_slave_set, master_slave_get, master_slave_state;
	int pma_extable; /* MDIO_PMA_EXTABLE, or -ENODATA until that has been read. */

	__ETHTOOL_DECLARE_LINK_MODE_MASK(adv_old); /* From before phy_speed_down(). */
	__ETHTOOL_DECLARE_LINK_MODE_MASK(supported);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(advertising);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(lp_advertising);

	struct eee_config eee_cfg;
	u32 eee_broken_modes;
	__ETHTOOL_DECLARE_LINK_MODE_MASK(supported_eee);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(advertising_eee);

	struct mutex lock; /* Held over the state machine, and so over adjust_link(). */
	struct delayed_work state_queue;
	struct net_device *attached_dev;
	void (*adjust_link)(struct net_device *dev);
	struct phylink *phylink; /* If there is one, it is told of changes instead. */
	struct sfp_bus *sfp_bus;
	struct phy_package_shared *shared;
	struct mii_timestamper *mii_ts;
};

#define to_phy_device(device) container_of(device, struct phy_device, mdio.dev)

/* For a PHY that no scan and no device tree finds. The first two give an ERR_PTR() on failure. */
struct phy_device *phy_device_create(struct mii_bus *bus, int address, u32 id, bool is_c45,
				     struct phy_c45_device_ids *ids);
struct phy_device *get_phy_device(struct mii_bus *bus, int address,
				  bool is_c45); /* Asks its identifier. */
static inline int phy_device_register(struct phy_device *phydev)
{
	return mdio_device_register(&phydev->mdio);
}
static inline void phy_device_remove(struct phy_device *phydev)
{
	mdio_device_remove(&phydev->mdio);
}
static inline void phy_device_free(struct phy_device *phydev) { mdio_device_free(&phydev->mdio); }
/* Finds it and registers it. */
struct phy_device *mdiobus_scan_c22(struct mii_bus *bus, int address);

/* Sets the PHY up for @dev. @handler is called at each change of link. ERR_PTR() on failure. */
struct phy_device *phy_connect(struct net_device *dev, const char *name,
			       void (*handler)(struct net_device *), phy_interface_t interface);
int phy_connect_direct(struct net_device *dev, struct phy_device *phydev,
		       void (*handler)(struct net_device *), phy_interface_t interface);
void phy_disconnect(struct phy_device *phydev);
/* The same with no handler and no interrupt. */
int phy_attach_direct(struct net_device *dev, struct phy_device *phydev, u32 flags,
		      phy_interface_t interface);
void phy_detach(struct phy_device *phydev);
/* The one with the lowest address, or NULL. */
struct phy_device *phy_find_first(struct mii_bus *bus);

/* Starting negotiates a link. Stopping reports it down at once, and powers the PHY off. */
void phy_start(struct phy_device *phydev);
void phy_stop(struct phy_device *phydev);
static inline bool phy_is_started(const struct phy_device *phydev)
{
	return phydev->state >= PHY_UP;
}
/* For a MAC that gets its PHY's interrupts. */
#define phy_mac_interrupt phy_trigger_machine

int phy_start_aneg(struct phy_device *phydev);
int _phy_start_aneg(struct phy_device *phydev); /* With its lock held, as for the next. */
int phy_config_aneg(struct phy_device *phydev);
int phy_restart_aneg(struct phy_device *phydev);
int phy_aneg_done(struct phy_device *phydev); /* Positive if it is. */
int phy_read_status(struct phy_device *phydev);
/* Resets it, if its driver does that, and configures it afresh. */
int phy_init_hw(struct phy_device *phydev);
int phy_suspend(struct phy_device *phydev);
int phy_resume(struct phy_device *phydev);
/* Reinitialises a PHY whose driver says that it needs that once its clock is running. */
int phy_reset_after_clk_enable(struct phy_device *phydev);
int phy_loopback(struct phy_device *phydev, bool enable);
/* To save power while it only waits to be woken: the slowest mode that both ends have, and back. */
int phy_speed_down(struct phy_device *phydev, bool sync);
int phy_speed_up(struct phy_device *phydev);

/* Has @run called whenever a PHY with this identifier is initialised. */
int phy_register_fixup_for_uid(u32 id, u32 mask, int (*run)(struct phy_device *phydev));
int phy_unregister_fixup_for_uid(u32 id, u32 mask);

/* Between connecting and starting, these say what the MAC can do. */
void phy_set_max_speed(struct phy_device *phydev, u32 speed);
void phy_remove_link_mode(struct phy_device *phydev, u32 mode);
void phy_advertise_supported(struct phy_device *phydev);
void phy_support_sym_pause(struct phy_device *phydev);
void phy_support_asym_pause(struct phy_device *phydev);
void phy_support_eee(struct phy_device *phydev);
void phy_disable_eee(struct phy_device *phydev);

/* Pause frames: what the user asks for, whether that can be had, and what was agreed. */
void phy_set_sym_pause(struct phy_device *phydev, bool rx, bool tx, bool autoneg);
void phy_set_asym_pause(struct phy_device *phydev, bool rx, bool tx);
bool phy_validate_pause(struct phy_device *phydev, struct ethtool_pauseparam *wanted);
void phy_get_pause(struct phy_device *phydev, bool *tx, bool *rx);
/* 0 if both ends have agreed on EEE, and then the PHY may be told to stop its clock when idle. */
int phy_init_eee(struct phy_device *phydev, bool clock_may_stop);

void phy_print_status(struct phy_device *phydev);
__printf(2, 3) void phy_attached_print(struct phy_device *phydev, const char *fmt, ...);
#define phy_attached_info(phydev) phy_attached_print(phydev, NULL)
const char *phy_speed_to_str(int speed);
const char *phy_duplex_to_str(unsigned int duplex);

static inline bool phy_interface_is_rgmii(const struct phy_device *phydev)
{
	return phy_interface_mode_is_rgmii(phydev->interface);
}
static inline bool phy_is_pseudo_fixed_link(const struct phy_device *phydev)
{
	return phydev->is_pseudo_fixed_link;
}

/* Ready-made ethtool and ndo_eth_ioctl() operations, and their parts. */
void phy_ethtool_ksettings_get(struct phy_device *phydev, struct ethtool_link_ksettings *settings);
int phy_ethtool_ksettings_set(struct phy_device *phydev,
			      const struct ethtool_link_ksettings *settings);
int phy_ethtool_get_link_ksettings(struct net_device *dev, struct ethtool_link_ksettings *settings);
int phy_ethtool_set_link_ksettings(struct net_device *dev,
				   const struct ethtool_link_ksettings *settings);
int phy_ethtool_nway_reset(struct net_device *dev);
int phy_ethtool_get_eee(struct phy_device *phydev, struct ethtool_keee *eee);
int phy_ethtool_set_eee(struct phy_device *phydev, struct ethtool_keee *eee);
void phy_ethtool_get_wol(struct phy_device *phydev, struct ethtool_wolinfo *wol);
int phy_ethtool_set_wol(struct phy_device *phydev, struct ethtool_wolinfo *wol);
int phy_ethtool_get_sset_count(struct phy_device *phydev);
int phy_ethtool_get_strings(struct phy_device *phydev, u8 *names);
int phy_ethtool_get_stats(struct phy_device *phydev, struct ethtool_stats *stats, u64 *values);
int phy_mii_ioctl(struct phy_device *phydev, struct ifreq *request, int command);
int phy_do_ioctl(struct net_device *dev, struct ifreq *request, int command);
int phy_do_ioctl_running(struct net_device *dev, struct ifreq *request, int command);
API_END

#include "phy/access.h"
#include "phy/driver.h"
#include "phy/generic.h"
