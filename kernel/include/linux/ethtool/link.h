/* Link modes and settings, which linux/ethtool.h includes. */
#pragma once

#include "linux/types.h"

#define SPEED_10      10
#define SPEED_100     100
#define SPEED_1000    1000
#define SPEED_2500    2500
#define SPEED_5000    5000
#define SPEED_10000   10000
#define SPEED_UNKNOWN (-1)

#define DUPLEX_HALF    0
#define DUPLEX_FULL    1
#define DUPLEX_UNKNOWN 0xff

#define AUTONEG_DISABLE 0
#define AUTONEG_ENABLE	1

#define ETH_TP_MDI_INVALID 0
#define ETH_TP_MDI	   1
#define ETH_TP_MDI_X	   2
#define ETH_TP_MDI_AUTO	   3

API_BEGIN
enum {
	PORT_TP,
	PORT_AUI,
	PORT_MII,
	PORT_FIBRE,
	PORT_BNC,
	PORT_DA,
	PORT_NONE = 0xef,
	PORT_OTHER = 0xff
};
enum { XCVR_INTERNAL, XCVR_EXTERNAL };
/* How a PHY fits a slower medium to a faster interface. */
enum { RATE_MATCH_NONE, RATE_MATCH_PAUSE, RATE_MATCH_CRS, RATE_MATCH_OPEN_LOOP };

/* Which end supplies the clock: as it is set, and as it has turned out. */
enum {
	MASTER_SLAVE_CFG_UNSUPPORTED,
	MASTER_SLAVE_CFG_UNKNOWN,
	MASTER_SLAVE_CFG_MASTER_PREFERRED,
	MASTER_SLAVE_CFG_SLAVE_PREFERRED,
	MASTER_SLAVE_CFG_MASTER_FORCE,
	MASTER_SLAVE_CFG_SLAVE_FORCE,
};
enum {
	MASTER_SLAVE_STATE_UNSUPPORTED,
	MASTER_SLAVE_STATE_UNKNOWN,
	MASTER_SLAVE_STATE_MASTER,
	MASTER_SLAVE_STATE_SLAVE,
	MASTER_SLAVE_STATE_ERR,
};

/* clang-format off */
/* The oldest modes are also bits of a u32, as SUPPORTED_Pause and ADVERTISED_Pause. */
#define __for_each_old_link_mode(mode) \
	mode(10baseT_Half, 0) mode(10baseT_Full, 1) mode(100baseT_Half, 2) mode(100baseT_Full, 3) \
	mode(1000baseT_Half, 4) mode(1000baseT_Full, 5) mode(Autoneg, 6) mode(TP, 7) mode(AUI, 8) \
	mode(MII, 9) mode(FIBRE, 10) mode(BNC, 11) mode(10000baseT_Full, 12) mode(Pause, 13) \
	mode(Asym_Pause, 14) mode(2500baseX_Full, 15) mode(Backplane, 16) \
	mode(1000baseKX_Full, 17) mode(10000baseKX4_Full, 18) mode(10000baseKR_Full, 19) \
	mode(10000baseR_FEC, 20)
#define __for_each_new_link_mode(mode) \
	mode(1000baseX_Full, 41) mode(10000baseCR_Full, 42) mode(10000baseSR_Full, 43) \
	mode(10000baseLR_Full, 44) mode(10000baseLRM_Full, 45) mode(10000baseER_Full, 46) \
	mode(2500baseT_Full, 47) mode(5000baseT_Full, 48) mode(100baseT1_Full, 67) \
	mode(1000baseT1_Full, 68) mode(100baseFX_Half, 90) mode(100baseFX_Full, 91) \
	mode(10baseT1L_Full, 92) mode(10baseT1S_Full, 99) mode(10baseT1S_Half, 100) \
	mode(10baseT1S_P2MP_Half, 101) mode(10baseT1BRR_Full, 102)
#define __link_mode_index(name, index) ETHTOOL_LINK_MODE_##name##_BIT = index,
#define __link_mode_masks(name, index) SUPPORTED_##name = 1 << index, ADVERTISED_##name = 1 << index,

enum ethtool_link_mode_bit_indices {
	__for_each_old_link_mode(__link_mode_index)
	__for_each_new_link_mode(__link_mode_index)
	__ETHTOOL_LINK_MODE_MASK_NBITS
};
enum { __for_each_old_link_mode(__link_mode_masks) };
/* clang-format on */

#define __ETHTOOL_DECLARE_LINK_MODE_MASK(name) DECLARE_BITMAP(name, __ETHTOOL_LINK_MODE_MASK_NBITS)

struct ethtool_link_settings {
	u32 speed;
	u8 duplex, port, phy_address, autoneg;
	u8 eth_tp_mdix, eth_tp_mdix_ctrl;
	u8 transceiver, master_slave_cfg, master_slave_state, rate_matching;
};

struct ethtool_link_ksettings {
	struct ethtool_link_settings base;
	struct {
		__ETHTOOL_DECLARE_LINK_MODE_MASK(supported);
		__ETHTOOL_DECLARE_LINK_MODE_MASK(advertising);
		__ETHTOOL_DECLARE_LINK_MODE_MASK(lp_advertising);
	} link_modes;
};

/* The second is false if some of the modes do not fit. */
void ethtool_convert_legacy_u32_to_link_mode(unsigned long *modes, u32 old);
bool ethtool_convert_link_mode_to_legacy_u32(u32 *old, const unsigned long *modes);
API_END

/* As in ethtool_link_ksettings_add_link_mode(settings, supported, Pause). */
#define ethtool_link_ksettings_zero_link_mode(settings, set) \
	bitmap_zero((settings)->link_modes.set, __ETHTOOL_LINK_MODE_MASK_NBITS)
#define ethtool_link_ksettings_add_link_mode(settings, set, name) \
	__set_bit(ETHTOOL_LINK_MODE_##name##_BIT, (settings)->link_modes.set)
#define ethtool_link_ksettings_del_link_mode(settings, set, name) \
	__clear_bit(ETHTOOL_LINK_MODE_##name##_BIT, (settings)->link_modes.set)
#define ethtool_link_ksettings_test_link_mode(settings, set, name) \
	test_bit(ETHTOOL_LINK_MODE_##name##_BIT, (settings)->link_modes.set)
