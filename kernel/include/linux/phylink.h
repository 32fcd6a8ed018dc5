/*
 * phylink looks after a MAC's link, whether that has a PHY, is fixed, or is negotiated in band by a
 * PCS. The driver says what the MAC can do, and is told how to set it up. Unless a note says
 * otherwise these sleep, and all but the first two need the RTNL lock.
 */
#pragma once

#include "linux/netdevice.h"
#include "linux/phy.h"

API_BEGIN
struct fwnode_handle;

enum { MLO_AN_PHY, MLO_AN_FIXED, MLO_AN_INBAND };
enum { MLO_PAUSE_NONE, MLO_PAUSE_RX, MLO_PAUSE_TX, MLO_PAUSE_TXRX_MASK, MLO_PAUSE_AN };

/* How a PCS is to negotiate. */
enum {
	PHYLINK_PCS_NEG_NONE = 0x00,
	PHYLINK_PCS_NEG_ENABLED = 0x10,
	PHYLINK_PCS_NEG_OUTBAND = 0x20,
	PHYLINK_PCS_NEG_INBAND = 0x40,
	PHYLINK_PCS_NEG_INBAND_DISABLED = 0x40,
	PHYLINK_PCS_NEG_INBAND_ENABLED = 0x50,
};

/* mac_capabilities */
enum {
	MAC_SYM_PAUSE = 0x001,
	MAC_ASYM_PAUSE = 0x002,
	MAC_10HD = 0x004,
	MAC_10FD = 0x008,
	MAC_10 = 0x00c,
	MAC_100HD = 0x010,
	MAC_100FD = 0x020,
	MAC_100 = 0x030,
	MAC_1000HD = 0x040,
	MAC_1000FD = 0x080,
	MAC_1000 = 0x0c0,
	MAC_2500FD = 0x100,
	MAC_5000FD = 0x200,
	MAC_10000FD = 0x400,
};

struct phylink_link_state {
	phy_interface_t interface;
	unsigned int link : 1;
	unsigned int an_complete : 1;
	int speed, duplex, pause, rate_matching;
	__ETHTOOL_DECLARE_LINK_MODE_MASK(advertising);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(lp_advertising);
};

enum phylink_op_type { PHYLINK_NETDEV };

/* Embed it: the operations are given this, and find the rest with container_of(). */
struct phylink_config {
	enum phylink_op_type type;
	struct device *dev; /* That of the net_device. */
	unsigned long mac_capabilities;
	DECLARE_PHY_INTERFACE_MASK(supported_interfaces);
	bool default_an_inband;
	bool mac_managed_pm;
	bool mac_requires_rxc;
	/* For a fixed link that can go down. With poll_fixed_state, it is asked every second. */
	void (*get_fixed_state)(struct phylink_config *config, struct phylink_link_state *state);
	bool poll_fixed_state;
};

/* @mode is MLO_AN_... Setting up for an interface calls them in this order, as far as mac_finish().
 */
struct phylink_mac_ops {
	unsigned long (*mac_get_caps)(struct phylink_config *config, phy_interface_t interface);
	struct phylink_pcs *(*mac_select_pcs)(struct phylink_config *config,
					      phy_interface_t interface);
	int (*mac_prepare)(struct phylink_config *config, unsigned int mode,
			   phy_interface_t interface);
	void (*mac_config)(struct phylink_config *config, unsigned int mode,
			   const struct phylink_link_state *state);
	int (*mac_finish)(struct phylink_config *config, unsigned int mode,
			  phy_interface_t interface);
	void (*mac_link_up)(struct phylink_config *config, struct phy_device *phy,
			    unsigned int mode, phy_interface_t interface, int speed, int duplex,
			    bool tx_pause, bool rx_pause);
	void (*mac_link_down)(struct phylink_config *config, unsigned int mode,
			      phy_interface_t interface);
};

struct phylink_pcs {
	const struct phylink_pcs_ops *ops;
	struct phylink *phylink;
	bool neg_mode; /* It wants PHYLINK_PCS_NEG_... in place of MLO_AN_... */
	bool poll;     /* It does not call phylink_pcs_change(). */
};

struct phylink_pcs_ops {
	int (*pcs_validate)(struct phylink_pcs *pcs, unsigned long *supported,
			    const struct phylink_link_state *state);
	void (*pcs_pre_config)(struct phylink_pcs *pcs, phy_interface_t interface);
	int (*pcs_post_config)(struct phylink_pcs *pcs, phy_interface_t interface);
	int (*pcs_enable)(struct phylink_pcs *pcs);
	/* Positive if negotiation must be restarted. */
	int (*pcs_config)(struct phylink_pcs *pcs, unsigned int neg_mode, phy_interface_t interface,
			  const unsigned long *advertising, bool permit_pause_to_mac);
	void (*pcs_an_restart)(struct phylink_pcs *pcs);
	void (*pcs_get_state)(struct phylink_pcs *pcs, struct phylink_link_state *state);
	void (*pcs_link_up)(struct phylink_pcs *pcs, unsigned int neg_mode,
			    phy_interface_t interface, int speed, int duplex);
	void (*pcs_disable)(struct phylink_pcs *pcs);
};

/* Follows the "fixed-link" or "managed" of the MAC's node. ERR_PTR() on failure. */
struct phylink *phylink_create(struct phylink_config *config, const struct fwnode_handle *fwnode,
			       phy_interface_t interface, const struct phylink_mac_ops *ops);
void phylink_destroy(struct phylink *link);
void phylink_limit_mac_speed(struct phylink_config *config, u32 speed);

/* The last two follow "phy-handle", and do without a PHY if the link needs none. */
bool phylink_expects_phy(struct phylink *link);
int phylink_connect_phy(struct phylink *link, struct phy_device *phy);
int phylink_of_phy_connect(struct phylink *link, struct device_node *mac_node, u32 flags);
#define phylink_fwnode_phy_connect(link, fwnode, flags) \
	phylink_of_phy_connect(link, to_of_node(fwnode), flags)
void phylink_disconnect_phy(struct phylink *link);

/* Stopping takes the link down before it returns. With @mac_wakes, suspending leaves it up. */
void phylink_start(struct phylink *link);
void phylink_stop(struct phylink *link);
void phylink_suspend(struct phylink *link, bool mac_wakes);
void phylink_resume(struct phylink *link);
int phylink_speed_down(struct phylink *link, bool sync);
int phylink_speed_up(struct phylink *link);

/* The MAC or its PCS has seen the link change. Any context. */
void phylink_mac_change(struct phylink *link, bool up);
void phylink_pcs_change(struct phylink_pcs *pcs, bool up);

int phylink_ethtool_ksettings_get(struct phylink *link, struct ethtool_link_ksettings *settings);
int phylink_ethtool_ksettings_set(struct phylink *link,
				  const struct ethtool_link_ksettings *settings);
int phylink_ethtool_nway_reset(struct phylink *link);
void phylink_ethtool_get_pauseparam(struct phylink *link, struct ethtool_pauseparam *pause);
int phylink_ethtool_set_pauseparam(struct phylink *link, struct ethtool_pauseparam *pause);
void phylink_ethtool_get_wol(struct phylink *link, struct ethtool_wolinfo *wol);
int phylink_ethtool_set_wol(struct phylink *link, struct ethtool_wolinfo *wol);
int phylink_ethtool_get_eee(struct phylink *link, struct ethtool_keee *eee);
int phylink_ethtool_set_eee(struct phylink *link, struct ethtool_keee *eee);
int phylink_init_eee(struct phylink *link, bool clock_may_stop);
int phylink_mii_ioctl(struct phylink *link, struct ifreq *request, int command);

/* For a PCS with clause 22's registers, in SGMII or 1000BASE-X. */
void phylink_mii_c22_pcs_decode_state(struct phylink_link_state *state, u16 bmsr, u16 lpa);
void phylink_mii_c22_pcs_get_state(struct mdio_device *pcs, struct phylink_link_state *state);
int phylink_mii_c22_pcs_encode_advertisement(phy_interface_t interface,
					     const unsigned long *advertising);
int phylink_mii_c22_pcs_config(struct mdio_device *pcs, phy_interface_t interface,
			       const unsigned long *advertising, unsigned int neg_mode);
void phylink_mii_c22_pcs_an_restart(struct mdio_device *pcs);

static inline bool phylink_autoneg_inband(unsigned int mode) { return mode == MLO_AN_INBAND; }
API_END

#define phylink_zero		   linkmode_zero
#define phylink_set(modes, name)   linkmode_set_bit(ETHTOOL_LINK_MODE_##name##_BIT, modes)
#define phylink_clear(modes, name) linkmode_clear_bit(ETHTOOL_LINK_MODE_##name##_BIT, modes)
#define phylink_test(modes, name)  linkmode_test_bit(ETHTOOL_LINK_MODE_##name##_BIT, modes)
