/* The registers that every PHY has (IEEE 802.3 clauses 22, 28 and 40). */
#pragma once

#include "linux/if.h"
#include "linux/linkmode.h"
#include "mii/modes.h"

#define MII_BMCR       0x00
#define BMCR_SPEED10   0x0000
#define BMCR_SPEED1000 0x0040
#define BMCR_FULLDPLX  0x0100
#define BMCR_ANRESTART 0x0200
#define BMCR_ISOLATE   0x0400
#define BMCR_PDOWN     0x0800
#define BMCR_ANENABLE  0x1000
#define BMCR_SPEED100  0x2000
#define BMCR_LOOPBACK  0x4000
#define BMCR_RESET     0x8000

#define MII_BMSR	  0x01
#define BMSR_ERCAP	  0x0001
#define BMSR_LSTATUS	  0x0004 /* Once it falls, it stays low until it is read. */
#define BMSR_ANEGCAPABLE  0x0008
#define BMSR_ANEGCOMPLETE 0x0020
#define BMSR_ESTATEN	  0x0100
#define BMSR_10HALF	  0x0800
#define BMSR_10FULL	  0x1000
#define BMSR_100HALF	  0x2000
#define BMSR_100FULL	  0x4000
#define BMSR_100BASE4	  0x8000
#define BMSR_RFAULT	  0x0010

#define MII_PHYSID1 0x02
#define MII_PHYSID2 0x03

#define MII_ADVERTISE	     0x04
#define ADVERTISE_CSMA	     0x0001
#define ADVERTISE_10HALF     0x0020
#define ADVERTISE_10FULL     0x0040
#define ADVERTISE_100HALF    0x0080
#define ADVERTISE_100FULL    0x0100
#define ADVERTISE_100BASE4   0x0200
#define ADVERTISE_FULL	     (ADVERTISE_100FULL | ADVERTISE_10FULL | ADVERTISE_CSMA)
#define ADVERTISE_ALL	     0x01e0
#define ADVERTISE_PAUSE_CAP  0x0400
#define ADVERTISE_PAUSE_ASYM 0x0800

#define MII_LPA	       0x05
#define LPA_10HALF     ADVERTISE_10HALF
#define LPA_10FULL     ADVERTISE_10FULL
#define LPA_100HALF    ADVERTISE_100HALF
#define LPA_100FULL    ADVERTISE_100FULL
#define LPA_100BASE4   ADVERTISE_100BASE4
#define LPA_DUPLEX     (LPA_10FULL | LPA_100FULL)
#define LPA_100	       (LPA_100FULL | LPA_100HALF | LPA_100BASE4)
#define LPA_PAUSE_CAP  ADVERTISE_PAUSE_CAP
#define LPA_PAUSE_ASYM ADVERTISE_PAUSE_ASYM
#define LPA_LPACK      0x4000

#define LPA_RFAULT	 0x2000
#define LPA_NPAGE	 0x8000
#define ADVERTISE_XNP	 0x1000
#define ADVERTISE_RFAULT LPA_RFAULT
#define ADVERTISE_LPACK	 LPA_LPACK
#define ADVERTISE_NPAGE	 LPA_NPAGE

/* Those two registers as 1000BASE-X and SGMII use them. */
#define ADVERTISE_1000XFULL	0x0020
#define ADVERTISE_1000XHALF	0x0040
#define ADVERTISE_1000XPAUSE	0x0080
#define ADVERTISE_1000XPSE_ASYM 0x0100
#define LPA_1000XFULL		ADVERTISE_1000XFULL
#define LPA_1000XHALF		ADVERTISE_1000XHALF
#define LPA_1000XPAUSE		ADVERTISE_1000XPAUSE
#define LPA_1000XPAUSE_ASYM	ADVERTISE_1000XPSE_ASYM
#define ADVERTISE_SGMII		0x0001
#define LPA_SGMII_LINK		0x8000
#define LPA_SGMII_FULL_DUPLEX	0x1000
#define LPA_SGMII_SPD_MASK	0x0c00
#define LPA_SGMII_1000		0x0800
#define LPA_SGMII_100		0x0400
#define LPA_SGMII_10		0x0000

#define MII_EXPANSION  0x06
#define EXPANSION_NWAY 0x0001

#define MII_CTRL1000	      0x09
#define ADVERTISE_1000HALF    0x0100
#define ADVERTISE_1000FULL    0x0200
#define CTL1000_PREFER_MASTER 0x0400
#define CTL1000_AS_MASTER     0x0800
#define CTL1000_ENABLE_MASTER 0x1000

#define MII_STAT1000	  0x0a
#define LPA_1000HALF	  0x0400
#define LPA_1000FULL	  0x0800
#define LPA_1000REMRXOK	  0x1000
#define LPA_1000LOCALRXOK 0x2000
#define LPA_1000MSRES	  0x4000
#define LPA_1000MSFAIL	  0x8000

/* The way to clause 45's registers from clause 22. */
#define MII_MMD_CTRL	    0x0d
#define MII_MMD_CTRL_NOINCR 0x4000
#define MII_MMD_DATA	    0x0e

#define MII_ESTATUS	   0x0f
#define ESTATUS_1000_THALF 0x1000
#define ESTATUS_1000_TFULL 0x2000
#define ESTATUS_1000_XHALF 0x4000
#define ESTATUS_1000_XFULL 0x8000

/* Where many vendors have put registers of their own. */
#define MII_DCOUNTER	0x12
#define MII_RERRCOUNTER 0x15
#define MII_SREVISION	0x16
#define MII_PHYADDR	0x19
#define MII_TPISTATUS	0x1b
#define MII_NCONFIG	0x1c

API_BEGIN
/* The argument of SIOCGMIIPHY, SIOCGMIIREG and SIOCSMIIREG. */
struct mii_ioctl_data {
	u16 phy_id, reg_num, val_in, val_out;
};

static inline struct mii_ioctl_data *if_mii(struct ifreq *request)
{
	return (struct mii_ioctl_data *)&request->ifr_ifru;
}

struct net_device;

/* For a driver that talks to its PHY itself. The helpers sleep only if its two functions do. */
struct mii_if_info {
	int phy_id;
	int advertising;
	int phy_id_mask, reg_num_mask;
	unsigned int full_duplex : 1;
	unsigned int force_media : 1; /* Negotiation is off. */
	unsigned int supports_gmii : 1;
	struct net_device *dev;
	int (*mdio_read)(struct net_device *dev, int phy_id, int reg);
	void (*mdio_write)(struct net_device *dev, int phy_id, int reg, int value);
};

/* The best of the LPA_ modes that both ends have. */
unsigned int mii_nway_result(unsigned int negotiated);

static inline unsigned int mii_duplex(unsigned int forced_full, unsigned int negotiated)
{
	return forced_full || mii_nway_result(negotiated) & LPA_DUPLEX;
}

int mii_link_ok(struct mii_if_info *mii);
/* -EINVAL if negotiation is off. */
int mii_nway_restart(struct mii_if_info *mii);
int mii_check_gmii_support(struct mii_if_info *mii);
/* These make the carrier follow the link. The second returns 1 if the duplex is to be set anew. */
void mii_check_link(struct mii_if_info *mii);
unsigned int mii_check_media(struct mii_if_info *mii, unsigned int ok_to_print,
			     unsigned int init_media);
void mii_ethtool_get_link_ksettings(struct mii_if_info *mii,
				    struct ethtool_link_ksettings *settings);
int mii_ethtool_set_link_ksettings(struct mii_if_info *mii,
				   const struct ethtool_link_ksettings *settings);
/* @duplex_changed may be NULL. */
int generic_mii_ioctl(struct mii_if_info *mii, struct mii_ioctl_data *data, int command,
		      unsigned int *duplex_changed);
API_END
