/* The registers that every PHY has (IEEE 802.3 clauses 22, 28 and 40). */
#pragma once

#include "linux/if.h"
#include "linux/linkmode.h"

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

#define MII_PHYSID1 0x02
#define MII_PHYSID2 0x03

#define MII_ADVERTISE	     0x04
#define ADVERTISE_CSMA	     0x0001
#define ADVERTISE_10HALF     0x0020
#define ADVERTISE_10FULL     0x0040
#define ADVERTISE_100HALF    0x0080
#define ADVERTISE_100FULL    0x0100
#define ADVERTISE_ALL	     0x01e0
#define ADVERTISE_PAUSE_CAP  0x0400
#define ADVERTISE_PAUSE_ASYM 0x0800

#define MII_LPA	       0x05
#define LPA_10HALF     ADVERTISE_10HALF
#define LPA_10FULL     ADVERTISE_10FULL
#define LPA_100HALF    ADVERTISE_100HALF
#define LPA_100FULL    ADVERTISE_100FULL
#define LPA_PAUSE_CAP  ADVERTISE_PAUSE_CAP
#define LPA_PAUSE_ASYM ADVERTISE_PAUSE_ASYM
#define LPA_LPACK      0x4000

#define MII_EXPANSION 0x06

#define MII_CTRL1000	      0x09
#define ADVERTISE_1000HALF    0x0100
#define ADVERTISE_1000FULL    0x0200
#define CTL1000_AS_MASTER     0x0800
#define CTL1000_ENABLE_MASTER 0x1000

#define MII_STAT1000 0x0a
#define LPA_1000HALF 0x0400
#define LPA_1000FULL 0x0800

/* The way to clause 45's registers from clause 22. */
#define MII_MMD_CTRL	    0x0d
#define MII_MMD_CTRL_NOINCR 0x4000
#define MII_MMD_DATA	    0x0e

#define MII_ESTATUS	   0x0f
#define ESTATUS_1000_THALF 0x1000
#define ESTATUS_1000_TFULL 0x2000

API_BEGIN
/* The argument of SIOCGMIIPHY, SIOCGMIIREG and SIOCSMIIREG. */
struct mii_ioctl_data {
	u16 phy_id, reg_num, val_in, val_out;
};

static inline struct mii_ioctl_data *if_mii(struct ifreq *request)
{
	return (struct mii_ioctl_data *)&request->ifr_ifru;
}
API_END
