/* The devices (MMDs) and registers of IEEE 802.3 clause 45, each register with its bits. */
#pragma once

#include "linux/mii.h"

#define MDIO_MMD_PMAPMD 1
#define MDIO_MMD_WIS	2
#define MDIO_MMD_PCS	3
#define MDIO_MMD_PHYXS	4
#define MDIO_MMD_DTEXS	5
#define MDIO_MMD_AN	7
#define MDIO_MMD_C22EXT 29
#define MDIO_MMD_VEND1	30
#define MDIO_MMD_VEND2	31
#define MDIO_MMD_NUM	32

/* In every MMD. */
#define MDIO_CTRL1		  0
#define MDIO_CTRL1_RESET	  BIT(15)
#define MDIO_CTRL1_LPOWER	  BIT(11)
#define MDIO_CTRL1_FULLDPLX	  BIT(8)
#define MDIO_CTRL1_SPEEDSEL	  0x207c
#define MDIO_CTRL1_SPEEDSELEXT	  0x2040
#define MDIO_CTRL1_SPEED10G	  0x2040
#define MDIO_CTRL1_SPEED5G	  0x205c
#define MDIO_CTRL1_SPEED2_5G	  0x2058
#define MDIO_PMA_CTRL1_SPEED1000  0x0040
#define MDIO_PMA_CTRL1_SPEED100	  0x2000
#define MDIO_PMA_CTRL1_LOOPBACK	  BIT(0)
#define MDIO_PCS_CTRL1_LOOPBACK	  BIT(14)
#define MDIO_PCS_CTRL1_CLKSTOP_EN BIT(10)
#define MDIO_PHYXS_CTRL1_LOOPBACK BIT(14)
#define MDIO_AN_CTRL1_XNP	  BIT(13)
#define MDIO_AN_CTRL1_ENABLE	  BIT(12)
#define MDIO_AN_CTRL1_RESTART	  BIT(9)

#define MDIO_STAT1	       1
#define MDIO_STAT1_FAULT       BIT(7)
#define MDIO_STAT1_LSTATUS     BIT(2)
#define MDIO_STAT1_LPOWERABLE  BIT(1)
#define MDIO_AN_STAT1_COMPLETE BIT(5)
#define MDIO_AN_STAT1_RFAULT   BIT(4)
#define MDIO_AN_STAT1_ABLE     BIT(3)
#define MDIO_AN_STAT1_LPABLE   BIT(0)

#define MDIO_DEVID1 2
#define MDIO_DEVID2 3

#define MDIO_SPEED	    4
#define MDIO_SPEED_10G	    BIT(0)
#define MDIO_PMA_SPEED_5G   BIT(14)
#define MDIO_PMA_SPEED_2_5G BIT(13)
#define MDIO_PMA_SPEED_10   BIT(6)
#define MDIO_PMA_SPEED_100  BIT(5)
#define MDIO_PMA_SPEED_1000 BIT(4)
#define MDIO_PCS_SPEED_5G   BIT(7)
#define MDIO_PCS_SPEED_2_5G BIT(6)

/* Which MMDs there are, in two halves. Bit 0 is for clause 22's registers. */
#define MDIO_DEVS1	       5
#define MDIO_DEVS2	       6
#define MDIO_DEVS_PRESENT(mmd) (1U << (mmd))
#define MDIO_DEVS_C22PRESENT   0x1U
#define MDIO_DEVS_PMAPMD       0x2U
#define MDIO_DEVS_PCS	       0x8U
#define MDIO_DEVS_PHYXS	       0x10U
#define MDIO_DEVS_AN	       0x80U
#define MDIO_DEVS_C22EXT       0x20000000U
#define MDIO_DEVS_VEND1	       0x40000000U
#define MDIO_DEVS_VEND2	       0x80000000U

#define MDIO_CTRL2	      7
#define MDIO_PMA_CTRL2_TYPE   0x0f
#define MDIO_PMA_CTRL2_10BT   0x0f
#define MDIO_PMA_CTRL2_100BTX 0x0e
#define MDIO_PMA_CTRL2_1000BT 0x0c
#define MDIO_PMA_CTRL2_2_5GBT 0x30
#define MDIO_PMA_CTRL2_5GBT   0x31
#define MDIO_PMA_CTRL2_10GBT  0x09
#define MDIO_PMA_CTRL2_BASET1 0x3d

#define MDIO_STAT2	       8
#define MDIO_PMA_STAT2_EXTABLE BIT(9)
#define MDIO_PMA_STAT2_10GBSR  BIT(7)
#define MDIO_PMA_STAT2_10GBLR  BIT(6)
#define MDIO_PMA_STAT2_10GBER  BIT(5)

#define MDIO_PKGID1 14
#define MDIO_PKGID2 15

/* In the PMA/PMD. */
#define MDIO_PMA_TXDIS	      9
#define MDIO_PMD_TXDIS_GLOBAL BIT(0)
#define MDIO_PMA_RXDET	      10
#define MDIO_PMD_RXDET_GLOBAL BIT(0)

#define MDIO_PMA_EXTABLE	 11
#define MDIO_PMA_EXTABLE_NBT	 BIT(14)
#define MDIO_PMA_EXTABLE_BT1	 BIT(11)
#define MDIO_PMA_EXTABLE_10BT	 BIT(8)
#define MDIO_PMA_EXTABLE_100BTX	 BIT(7)
#define MDIO_PMA_EXTABLE_1000BKX BIT(6)
#define MDIO_PMA_EXTABLE_1000BT	 BIT(5)
#define MDIO_PMA_EXTABLE_10GBKR	 BIT(4)
#define MDIO_PMA_EXTABLE_10GBKX4 BIT(3)
#define MDIO_PMA_EXTABLE_10GBT	 BIT(2)
#define MDIO_PMA_EXTABLE_10GBLRM BIT(1)

#define MDIO_PMA_PMD_BT1	    18
#define MDIO_PMA_PMD_BT1_B10L_ABLE  BIT(2)
#define MDIO_PMA_PMD_BT1_B1000_ABLE BIT(1)
#define MDIO_PMA_PMD_BT1_B100_ABLE  BIT(0)

#define MDIO_PMA_NG_EXTABLE	   21
#define MDIO_PMA_NG_EXTABLE_5GBT   BIT(1)
#define MDIO_PMA_NG_EXTABLE_2_5GBT BIT(0)

#define MDIO_PMA_10GBT_SWAPPOL	    130
#define MDIO_PMA_10GBT_SWAPPOL_CDNX BIT(1)
#define MDIO_PMA_10GBT_SWAPPOL_ABNX BIT(0)

#define MDIO_PMA_PMD_BT1_CTRL		  2100
#define MDIO_PMA_PMD_BT1_CTRL_CFG_MST	  BIT(14)
#define MDIO_PMA_PMD_BT1_CTRL_STRAP	  0xf
#define MDIO_PMA_PMD_BT1_CTRL_STRAP_B1000 0x1

#define MDIO_B10L_PMA_CTRL	     2294
#define MDIO_PMA_10T1L_CTRL_PMA_RST  BIT(15)
#define MDIO_PMA_10T1L_CTRL_2V4_EN   BIT(12)
#define MDIO_PMA_10T1L_STAT	     2295
#define MDIO_PMA_10T1L_STAT_2V4_ABLE BIT(12)
#define MDIO_PMA_10T1L_STAT_LINK     BIT(0)

#define MDIO_PMA_LASI_CTRL    0x9002
#define MDIO_PMA_LASI_STAT    0x9005
#define MDIO_PMA_LASI_LSALARM BIT(0)

/* In the PCS and the PHY XS. */
#define MDIO_PCS_EEE_ABLE	    20
#define MDIO_PCS_EEE_ABLE2	    21
#define MDIO_PCS_EEE_WK_ERR	    22
#define MDIO_PHYXS_LNSTAT	    24
#define MDIO_PHYXS_LNSTAT_ALIGN	    BIT(12)
#define MDIO_PHYXS_LNSTAT_SYNC3	    BIT(3)
#define MDIO_PHYXS_LNSTAT_SYNC2	    BIT(2)
#define MDIO_PHYXS_LNSTAT_SYNC1	    BIT(1)
#define MDIO_PHYXS_LNSTAT_SYNC0	    BIT(0)
#define MDIO_PCS_10GBRT_STAT1	    32
#define MDIO_PCS_10GBRT_STAT1_BLKLK BIT(0)
#define MDIO_PCS_10T1L_CTRL	    2278
#define MDIO_PCS_1000BT1_CTRL	    2304
#define MDIO_PCS_1000BT1_CTRL_RESET BIT(15)
#define MDIO_PCS_1000BT1_STAT	    2305
#define MDIO_PCS_1000BT1_STAT_LINK  BIT(2)

/* In the negotiator. The first two have the bits of MII_ADVERTISE. */
#define MDIO_AN_ADVERTISE 16
#define MDIO_AN_LPA	  19

#define MDIO_AN_10GBT_CTRL	   32
#define MDIO_AN_10GBT_CTRL_ADV10G  BIT(12)
#define MDIO_AN_10GBT_CTRL_ADV5G   BIT(8)
#define MDIO_AN_10GBT_CTRL_ADV2_5G BIT(7)

#define MDIO_AN_10GBT_STAT	  33
#define MDIO_AN_10GBT_STAT_MS	  BIT(14)
#define MDIO_AN_10GBT_STAT_LOCOK  BIT(13)
#define MDIO_AN_10GBT_STAT_REMOK  BIT(12)
#define MDIO_AN_10GBT_STAT_LP10G  BIT(11)
#define MDIO_AN_10GBT_STAT_LP5G	  BIT(6)
#define MDIO_AN_10GBT_STAT_LP2_5G BIT(5)

#define MDIO_AN_EEE_ADV	      60
#define MDIO_AN_EEE_LPABLE    61
#define MDIO_AN_EEE_ADV2      62
#define MDIO_EEE_100TX	      0x0002
#define MDIO_EEE_1000T	      0x0004
#define MDIO_AN_EEE_ADV_100TX MDIO_EEE_100TX
#define MDIO_AN_EEE_ADV_1000T MDIO_EEE_1000T

/* Negotiation over a single pair (clause 98). The partner's three words mirror our own. */
#define MDIO_AN_T1_CTRL		       512
#define MDIO_AN_T1_STAT		       513
#define MDIO_AN_T1_ADV_L	       514
#define MDIO_AN_T1_ADV_L_FORCE_MS      BIT(12)
#define MDIO_AN_T1_ADV_M	       515
#define MDIO_AN_T1_ADV_M_B10L	       BIT(14)
#define MDIO_AN_T1_ADV_M_1000BT1       BIT(7)
#define MDIO_AN_T1_ADV_M_100BT1	       BIT(5)
#define MDIO_AN_T1_ADV_M_MST	       BIT(4)
#define MDIO_AN_T1_ADV_H	       516
#define MDIO_AN_T1_ADV_H_10L_TX_HI     BIT(13)
#define MDIO_AN_T1_ADV_H_10L_TX_HI_REQ BIT(12)
#define MDIO_AN_T1_LP_L		       517
#define MDIO_AN_T1_LP_M		       518
#define MDIO_AN_T1_LP_H		       519

/* In the MII ioctls, a phy_id may name a clause 45 port and MMD. */
#define MDIO_PHY_ID_C45		   0x8000
#define MDIO_PHY_ID_PRTAD	   0x03e0
#define MDIO_PHY_ID_DEVAD	   0x001f
#define mdio_phy_id_c45(port, mmd) (MDIO_PHY_ID_C45 | (port) << 5 | (mmd))
#define mdio_phy_id_is_c45(id)	   (((id) & ~0x3ff) == MDIO_PHY_ID_C45)
#define mdio_phy_id_prtad(id)	   ((id) >> 5 & 0x1f)
#define mdio_phy_id_devad(id)	   ((id) & 0x1f)
