/*
 * Between sets of link modes and the registers that advertise them, which linux/mii.h includes.
 * The _mod_ forms change only the modes that their register has; the _to_ forms clear the others.
 * An "ethtool" set is the first 32 modes, in a u32.
 */
#pragma once

#include "linux/linkmode.h"

#define FLOW_CTRL_TX 0x1
#define FLOW_CTRL_RX 0x2

API_BEGIN
/* MII_ADVERTISE and MII_LPA, for twisted pair. */
u32 linkmode_adv_to_mii_adv_t(const unsigned long *modes);
u32 linkmode_adv_to_lcl_adv_t(const unsigned long *modes); /* Only the pause bits. */
void mii_adv_mod_linkmode_adv_t(unsigned long *modes, u32 value);
void mii_lpa_mod_linkmode_lpa_t(unsigned long *modes, u32 value);
#define mii_adv_to_linkmode_adv_t(modes, value) \
	(linkmode_zero(modes), mii_adv_mod_linkmode_adv_t(modes, value))
#define mii_lpa_to_linkmode_lpa_t(modes, value) \
	(linkmode_zero(modes), mii_lpa_mod_linkmode_lpa_t(modes, value))
u32 ethtool_adv_to_mii_adv_t(u32 modes);
u32 mii_adv_to_ethtool_adv_t(u32 value);
u32 mii_lpa_to_ethtool_lpa_t(u32 value);

/* The same registers for fibre, where @mode is the one that full duplex stands for. */
u16 linkmode_adv_to_mii_adv_x(const unsigned long *modes, int mode);
void mii_lpa_mod_linkmode_x(unsigned long *modes, u16 value, int mode);

/* MII_CTRL1000 and MII_STAT1000. */
u32 linkmode_adv_to_mii_ctrl1000_t(const unsigned long *modes);
void mii_ctrl1000_mod_linkmode_adv_t(unsigned long *modes, u32 value);
void mii_stat1000_mod_linkmode_lpa_t(unsigned long *modes, u32 value);
u32 ethtool_adv_to_mii_ctrl1000_t(u32 modes);
u32 mii_ctrl1000_to_ethtool_adv_t(u32 value);
u32 mii_stat1000_to_ethtool_lpa_t(u32 value);

/* MDIO_AN_10GBT_CTRL and MDIO_AN_10GBT_STAT. */
u32 linkmode_adv_to_mii_10gbt_adv_t(const unsigned long *modes);
void mii_10gbt_stat_mod_linkmode_lpa_t(unsigned long *modes, u32 value);

/* MII_BMCR for a forced mode. */
u16 mii_bmcr_encode_fixed(int speed, int duplex);

/* Pause frames (IEEE 802.3 annex 28B): what to advertise, and what the two ends then agree on. */
u16 mii_advertise_flowctrl(int wanted);
u8 mii_resolve_flowctrl_fdx(u16 ours, u16 theirs);
void linkmode_set_pause(unsigned long *modes, bool tx, bool rx);
void linkmode_resolve_pause(const unsigned long *ours, const unsigned long *theirs, bool *tx,
			    bool *rx);
API_END
