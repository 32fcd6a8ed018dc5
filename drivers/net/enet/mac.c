// SPDX-License-Identifier: GPL-2.0-only
/* The MAC's settings. It moves frames only while there is a link. */

#include <linux/bitfield.h>
#include <linux/crc32.h>
#include <linux/delay.h>
#include <linux/phy.h>
#include <linux/unaligned.h>

#include "enet.h"

#define ENET_ECR_FORMAT (ENET_ECR_EN1588 | ENET_ECR_DBSWP)

/* An interrupt comes after this long, or with three quarters of a ring to spare. */
#define ENET_COALESCE_US     800
#define ENET_COALESCE_FRAMES (ENET_RING_SIZE / 4)

static void enet_update_rcr(struct enet *enet, u32 mask, u32 bits)
{
	spin_lock_bh(&enet->rcr_lock);
	enet_write(enet, ENET_RCR, (enet_read(enet, ENET_RCR) & ~mask) | bits);
	spin_unlock_bh(&enet->rcr_lock);
}

static u32 enet_coalescing(struct enet *enet)
{
	unsigned int cycles = ENET_COALESCE_US * (enet->ahb_rate / USEC_PER_SEC);

	return ENET_IC_ENABLE | ENET_IC_AHB_CLOCK |
	       FIELD_PREP(ENET_IC_FRAMES, ENET_COALESCE_FRAMES) |
	       FIELD_PREP(ENET_IC_TIME, cycles / 64);
}

void enet_mac_shut_down(void *enet)
{
	enet_write(enet, ENET_ECR, ENET_ECR_RESET);
	udelay(10);
}

/* Resets the MAC and sets all that does not depend on the link. No DMA starts before a doorbell. */
void enet_mac_init(struct enet *enet)
{
	enet_mac_shut_down(enet);

	enet_write(enet, ENET_RCR,
		   ENET_RCR_MII_MODE | ENET_RCR_RMII_MODE | ENET_RCR_CRCFWD |
			   FIELD_PREP(ENET_RCR_MAX_FL, ENET_MAX_FRAME));
	enet_write(enet, ENET_RACC, ENET_RACC_SHIFT16);
	enet_write(enet, ENET_MRBR, ENET_RX_BUFFER_SIZE);
	enet_write(enet, ENET_FTRL, ENET_RX_BUFFER_SIZE - ENET_RX_SHIFT);
	enet_write(enet, ENET_TFWR, ENET_TFWR_STRFWD);
	enet_write(enet, ENET_RXIC, enet_coalescing(enet));
	enet_write(enet, ENET_TXIC, enet_coalescing(enet));
	enet_write(enet, ENET_IAUR, 0);
	enet_write(enet, ENET_IALR, 0);
	enet_write(enet, ENET_MIBC, 0);
	enet_write(enet, ENET_RDSR, enet->rx.descs_dma);
	enet_write(enet, ENET_TDSR, enet->tx.descs_dma);
	enet_write(enet, ENET_ECR, ENET_ECR_FORMAT | ENET_ECR_ETHEREN);
}

/* The stack also calls this after opening the device, which is when its address may have changed.
 */
void enet_set_rx_mode(struct net_device *ndev)
{
	struct enet *enet = netdev_priv(ndev);
	u64 groups = ndev->flags & IFF_ALLMULTI ? U64_MAX : 0;
	struct netdev_hw_addr *group;

	/* The top six bits of an address's CRC pick its bit in the filter. */
	netdev_for_each_mc_addr(group, ndev)
		groups |= BIT_ULL(ether_crc_le(ETH_ALEN, group->addr) >> 26);

	enet_write(enet, ENET_PALR, get_unaligned_be32(ndev->dev_addr));
	enet_write(enet, ENET_PAUR, (u32)get_unaligned_be16(ndev->dev_addr + 4) << 16);
	enet_write(enet, ENET_GAUR, upper_32_bits(groups));
	enet_write(enet, ENET_GALR, lower_32_bits(groups));
	enet_update_rcr(enet, ENET_RCR_PROM, ndev->flags & IFF_PROMISC ? ENET_RCR_PROM : 0);
}

static void enet_start(struct enet *enet, const struct phy_device *phy)
{
	bool full_duplex = phy->duplex == DUPLEX_FULL;

	/* The duplex may change only while the MAC is off. */
	enet_write(enet, ENET_ECR, ENET_ECR_FORMAT);
	enet_write(enet, ENET_TCR, full_duplex ? ENET_TCR_FDEN : 0);
	enet_update_rcr(enet, ENET_RCR_DRT | ENET_RCR_RMII_10T,
			(full_duplex ? 0 : ENET_RCR_DRT) |
				(phy->speed == SPEED_10 ? ENET_RCR_RMII_10T : 0));
	enet_rx_rewind(enet);

	napi_enable(&enet->napi);
	enet_write(enet, ENET_ECR, ENET_ECR_FORMAT | ENET_ECR_ETHEREN);
	enet_write(enet, ENET_EIMR, ENET_FRAME_EVENTS);
	enet_write(enet, ENET_RDAR, 0);
	netif_wake_queue(enet->ndev);
}

static void enet_stop(struct enet *enet)
{
	/* NAPI goes first, or a last poll could unmask the interrupt or wake the queue again. */
	napi_disable(&enet->napi);
	enet_write(enet, ENET_EIMR, 0);
	netif_tx_disable(enet->ndev);

	/* Off stops DMA. On again, the MAC goes on reporting MDIO events. */
	enet_write(enet, ENET_ECR, ENET_ECR_FORMAT);
	enet_write(enet, ENET_ECR, ENET_ECR_FORMAT | ENET_ECR_ETHEREN);
	enet_tx_rewind(enet);
}

/* The PHY library calls this when the link changes, and phy_stop() does if it was up. */
void enet_adjust_link(struct net_device *ndev)
{
	struct enet *enet = netdev_priv(ndev);
	struct phy_device *phy = ndev->phydev;

	if (!enet->link_up && !phy->link)
		return;

	if (enet->link_up)
		enet_stop(enet);
	if (phy->link)
		enet_start(enet, phy);
	enet->link_up = phy->link;
	phy_print_status(phy);
}
