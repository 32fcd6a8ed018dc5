/*
 * The PHY library, as a MAC's driver uses it: connect, start, be told of link changes, stop and
 * disconnect. linux/phy/driver.h has the side that a PHY's driver uses. Nearly all of it sleeps.
 */
#pragma once

#include "linux/iopoll.h"
#include "linux/mdio.h"
#include "linux/mii_timestamper.h"

#define PHY_ID_FMT "%s:%02x" /* A PHY's name, from its bus's id and its address. */

/* Values of irq that are not interrupts. */
#define PHY_POLL	  (-1)
#define PHY_MAC_INTERRUPT (-2)

#define PHY_INTERRUPT_DISABLED 0
#define PHY_INTERRUPT_ENABLED  1

API_BEGIN
typedef enum {
	PHY_INTERFACE_MODE_NA,
	PHY_INTERFACE_MODE_INTERNAL,
	PHY_INTERFACE_MODE_MII,
	PHY_INTERFACE_MODE_GMII,
	PHY_INTERFACE_MODE_SGMII,
	PHY_INTERFACE_MODE_TBI,
	PHY_INTERFACE_MODE_REVMII,
	PHY_INTERFACE_MODE_RMII,
	PHY_INTERFACE_MODE_REVRMII,
	PHY_INTERFACE_MODE_RGMII,
	PHY_INTERFACE_MODE_RGMII_ID,
	PHY_INTERFACE_MODE_RGMII_RXID,
	PHY_INTERFACE_MODE_RGMII_TXID,
	PHY_INTERFACE_MODE_MAX,
} phy_interface_t;

enum phy_state { PHY_DOWN, PHY_READY, PHY_HALTED, PHY_ERROR, PHY_UP, PHY_RUNNING, PHY_NOLINK };

struct eee_config {
	u32 tx_lpi_timer;
	bool tx_lpi_enabled, eee_enabled;
};

struct phy_device {
	struct mdio_device mdio;
	const struct phy_driver *drv;
	u32 phy_id;
	u32 dev_flags; /* From the MAC's driver to the PHY's. */
	phy_interface_t interface;
	enum phy_state state;
	int irq;
	void *priv;

	/* What was negotiated. With autoneg off, speed and duplex are what is asked for. */
	int speed, duplex, port, pause, asym_pause;
	unsigned int link : 1;
	unsigned int autoneg : 1;
	unsigned int autoneg_complete : 1;
	unsigned int interrupts : 1;
	unsigned int suspended : 1;
	unsigned int suspended_by_mdio_bus : 1;
	unsigned int mac_managed_pm : 1; /* The MAC's driver sees to suspend and resume. */
	unsigned int is_gigabit_capable : 1;
	unsigned int default_timestamp : 1;
	unsigned int enable_tx_lpi : 1;
	u8 mdix, mdix_ctrl;

	__ETHTOOL_DECLARE_LINK_MODE_MASK(supported);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(advertising);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(lp_advertising);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(supported_eee);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(advertising_eee);
	u32 eee_broken_modes;
	struct eee_config eee_cfg;

	struct mutex lock; /* Held over the state machine, and so over adjust_link(). */
	struct delayed_work state_queue;
	struct net_device *attached_dev;
	void (*adjust_link)(struct net_device *dev);
	struct phy_package_shared *shared;
	struct mii_timestamper *mii_ts;
};

#define to_phy_device(device) container_of(device, struct phy_device, mdio.dev)

/* Sets the PHY up for @dev. @handler is called at each change of link. ERR_PTR() on failure. */
struct phy_device *phy_connect(struct net_device *dev, const char *name,
			       void (*handler)(struct net_device *), phy_interface_t interface);
int phy_connect_direct(struct net_device *dev, struct phy_device *phydev,
		       void (*handler)(struct net_device *), phy_interface_t interface);
void phy_disconnect(struct phy_device *phydev);
/* The one with the lowest address, or NULL. */
struct phy_device *phy_find_first(struct mii_bus *bus);

/* Starting negotiates a link. Stopping reports it down, before it returns, and powers the PHY off.
 */
void phy_start(struct phy_device *phydev);
void phy_stop(struct phy_device *phydev);

static inline bool phy_is_started(const struct phy_device *phydev)
{
	return phydev->state >= PHY_UP;
}

int phy_start_aneg(struct phy_device *phydev);
/* Resets it, if its driver does that, and configures it afresh. */
int phy_init_hw(struct phy_device *phydev);
int phy_suspend(struct phy_device *phydev);
int phy_resume(struct phy_device *phydev);
/* Reinitialises a PHY whose driver says that it needs that once its clock is running. */
int phy_reset_after_clk_enable(struct phy_device *phydev);

/* Between connecting and starting, these say what the MAC can do. */
void phy_set_max_speed(struct phy_device *phydev, u32 speed);
void phy_remove_link_mode(struct phy_device *phydev, u32 mode);
void phy_support_sym_pause(struct phy_device *phydev);
void phy_support_asym_pause(struct phy_device *phydev);
void phy_set_sym_pause(struct phy_device *phydev, bool rx, bool tx, bool autoneg);
void phy_support_eee(struct phy_device *phydev);

void phy_print_status(struct phy_device *phydev);
void phy_attached_info(struct phy_device *phydev);
const char *phy_modes(phy_interface_t interface);

static inline bool phy_interface_mode_is_rgmii(phy_interface_t mode)
{
	return mode >= PHY_INTERFACE_MODE_RGMII && mode <= PHY_INTERFACE_MODE_RGMII_TXID;
}

static inline bool phy_interface_is_rgmii(const struct phy_device *phydev)
{
	return phy_interface_mode_is_rgmii(phydev->interface);
}

/* Ready-made ethtool and ndo_eth_ioctl() operations. */
int phy_ethtool_get_link_ksettings(struct net_device *dev, struct ethtool_link_ksettings *settings);
int phy_ethtool_set_link_ksettings(struct net_device *dev,
				   const struct ethtool_link_ksettings *settings);
int phy_ethtool_nway_reset(struct net_device *dev);
int phy_ethtool_get_eee(struct phy_device *phydev, struct ethtool_keee *eee);
int phy_ethtool_set_eee(struct phy_device *phydev, struct ethtool_keee *eee);
int phy_mii_ioctl(struct phy_device *phydev, struct ifreq *request, int command);
int phy_do_ioctl(struct net_device *dev, struct ifreq *request, int command);
int phy_do_ioctl_running(struct net_device *dev, struct ifreq *request, int command);
API_END

#include "phy/driver.h"
