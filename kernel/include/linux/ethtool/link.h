/* Link modes and settings, which linux/ethtool.h includes. */
#pragma once

#include "linux/types.h"

#define SPEED_10      10
#define SPEED_100     100
#define SPEED_1000    1000
#define SPEED_UNKNOWN (-1)

#define DUPLEX_HALF    0
#define DUPLEX_FULL    1
#define DUPLEX_UNKNOWN 0xff

#define AUTONEG_DISABLE 0
#define AUTONEG_ENABLE	1

#define PORT_TP	   0
#define PORT_MII   2
#define PORT_FIBRE 3

#define ETH_TP_MDI_INVALID 0
#define ETH_TP_MDI	   1
#define ETH_TP_MDI_X	   2
#define ETH_TP_MDI_AUTO	   3

API_BEGIN
enum ethtool_link_mode_bit_indices {
	ETHTOOL_LINK_MODE_10baseT_Half_BIT,
	ETHTOOL_LINK_MODE_10baseT_Full_BIT,
	ETHTOOL_LINK_MODE_100baseT_Half_BIT,
	ETHTOOL_LINK_MODE_100baseT_Full_BIT,
	ETHTOOL_LINK_MODE_1000baseT_Half_BIT,
	ETHTOOL_LINK_MODE_1000baseT_Full_BIT,
	ETHTOOL_LINK_MODE_Autoneg_BIT,
	ETHTOOL_LINK_MODE_TP_BIT,
	ETHTOOL_LINK_MODE_AUI_BIT,
	ETHTOOL_LINK_MODE_MII_BIT,
	ETHTOOL_LINK_MODE_FIBRE_BIT,
	ETHTOOL_LINK_MODE_BNC_BIT,
	ETHTOOL_LINK_MODE_10000baseT_Full_BIT,
	ETHTOOL_LINK_MODE_Pause_BIT,
	ETHTOOL_LINK_MODE_Asym_Pause_BIT,
	__ETHTOOL_LINK_MODE_MASK_NBITS = 103,
};

#define __ETHTOOL_DECLARE_LINK_MODE_MASK(name) DECLARE_BITMAP(name, __ETHTOOL_LINK_MODE_MASK_NBITS)

struct ethtool_link_settings {
	u32 speed;
	u8 duplex, port, phy_address, autoneg;
	u8 eth_tp_mdix, eth_tp_mdix_ctrl;
};

struct ethtool_link_ksettings {
	struct ethtool_link_settings base;
	struct {
		__ETHTOOL_DECLARE_LINK_MODE_MASK(supported);
		__ETHTOOL_DECLARE_LINK_MODE_MASK(advertising);
		__ETHTOOL_DECLARE_LINK_MODE_MASK(lp_advertising);
	} link_modes;
};
API_END
