/* The ways in which a MAC can be wired to a PHY, which linux/phy.h includes. */
#pragma once

#include "linux/bitmap.h"

API_BEGIN
/* clang-format off */
/* Each has its name in device trees, and the fastest that it carries, in Mbit/s. */
#define __for_each_phy_interface(mode) \
	mode(NA, "", 0) mode(INTERNAL, "internal", 400000) mode(MII, "mii", 100) \
	mode(GMII, "gmii", 1000) mode(SGMII, "sgmii", 1000) mode(TBI, "tbi", 1000) \
	mode(REVMII, "rev-mii", 100) mode(RMII, "rmii", 100) mode(REVRMII, "rev-rmii", 100) \
	mode(RGMII, "rgmii", 1000) mode(RGMII_ID, "rgmii-id", 1000) \
	mode(RGMII_RXID, "rgmii-rxid", 1000) mode(RGMII_TXID, "rgmii-txid", 1000) \
	mode(RTBI, "rtbi", 1000) mode(SMII, "smii", 100) mode(XGMII, "xgmii", 10000) \
	mode(XLGMII, "xlgmii", 40000) mode(MOCA, "moca", 1000) mode(PSGMII, "psgmii", 1000) \
	mode(QSGMII, "qsgmii", 1000) mode(TRGMII, "trgmii", 1000) \
	mode(100BASEX, "100base-x", 100) mode(1000BASEX, "1000base-x", 1000) \
	mode(2500BASEX, "2500base-x", 2500) mode(5GBASER, "5gbase-r", 5000) \
	mode(RXAUI, "rxaui", 10000) mode(XAUI, "xaui", 10000) mode(10GBASER, "10gbase-r", 10000) \
	mode(25GBASER, "25gbase-r", 25000) mode(USXGMII, "usxgmii", 10000) \
	mode(10GKR, "10gbase-kr", 10000) mode(QUSGMII, "qusgmii", 1000) \
	mode(1000BASEKX, "1000base-kx", 1000) mode(10G_QXGMII, "10g-qxgmii", 2500)
/* clang-format on */
#define __phy_interface_enumerator(name, text, speed) PHY_INTERFACE_MODE_##name,

typedef enum {
	__for_each_phy_interface(__phy_interface_enumerator) PHY_INTERFACE_MODE_MAX
} phy_interface_t;

const char *phy_modes(phy_interface_t interface);

static inline bool phy_interface_mode_is_rgmii(phy_interface_t mode)
{
	return mode >= PHY_INTERFACE_MODE_RGMII && mode <= PHY_INTERFACE_MODE_RGMII_TXID;
}

static inline bool phy_interface_mode_is_8023z(phy_interface_t mode)
{
	return mode == PHY_INTERFACE_MODE_1000BASEX || mode == PHY_INTERFACE_MODE_2500BASEX;
}
API_END

/* Sets of them. */
#define DECLARE_PHY_INTERFACE_MASK(name) DECLARE_BITMAP(name, PHY_INTERFACE_MODE_MAX)
#define phy_interface_zero(set)		 bitmap_zero(set, PHY_INTERFACE_MODE_MAX)
#define phy_interface_empty(set)	 bitmap_empty(set, PHY_INTERFACE_MODE_MAX)
#define phy_interface_and(to, a, b)	 bitmap_and(to, a, b, PHY_INTERFACE_MODE_MAX)
#define phy_interface_or(to, a, b)	 bitmap_or(to, a, b, PHY_INTERFACE_MODE_MAX)
#define phy_interface_set_rgmii(set)	 bitmap_set(set, PHY_INTERFACE_MODE_RGMII, 4)
