/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers and descriptors of the i.MX6UL's Ethernet MAC, under the reference manual's names.
 */
#ifndef ENET_HARDWARE_H
#define ENET_HARDWARE_H

#include <linux/bits.h>
#include <linux/types.h>

/* Events. Writing a 1 to EIR clears one; those that are also set in EIMR interrupt. */
#define ENET_EIR       0x004
#define ENET_EIMR      0x008
#define ENET_EVENT_MII BIT(23)
#define ENET_EVENT_RXF BIT(25)
#define ENET_EVENT_TXF BIT(27)

/* Doorbells. Any write tells the MAC to look at the receive or transmit ring again. */
#define ENET_RDAR 0x010
#define ENET_TDAR 0x014

#define ENET_ECR	 0x024
#define ENET_ECR_RESET	 BIT(0)
#define ENET_ECR_ETHEREN BIT(1) /* Clearing this stops DMA and rewinds both rings. */
#define ENET_ECR_EN1588	 BIT(4) /* Enhanced descriptors. */
#define ENET_ECR_DBSWP	 BIT(8) /* Little-endian descriptors. */

/* An MDIO frame. Writing it starts the transfer. */
#define ENET_MMFR	0x040
#define ENET_MMFR_DATA	GENMASK(15, 0)
#define ENET_MMFR_RA	GENMASK(22, 18)
#define ENET_MMFR_PA	GENMASK(27, 23)
#define ENET_MMFR_WRITE 0x50020000
#define ENET_MMFR_READ	0x60020000

#define ENET_MSCR	0x044
#define ENET_MSCR_SPEED GENMASK(6, 1) /* MDC is the ipg clock over 2 * (this + 1). */

#define ENET_MIBC 0x064 /* 0 lets the statistics counters run. */

#define ENET_RCR	   0x084
#define ENET_RCR_DRT	   BIT(1) /* Half duplex: do not receive while sending. */
#define ENET_RCR_MII_MODE  BIT(2)
#define ENET_RCR_PROM	   BIT(3)
#define ENET_RCR_RMII_MODE BIT(8)
#define ENET_RCR_RMII_10T  BIT(9)
#define ENET_RCR_CRCFWD	   BIT(14) /* Strip the FCS. */
#define ENET_RCR_MAX_FL	   GENMASK(29, 16)

#define ENET_TCR      0x0c4
#define ENET_TCR_FDEN BIT(2)

/* The first four and the last two bytes of the station's address. */
#define ENET_PALR 0x0e4
#define ENET_PAUR 0x0e8

/* Coalescing: interrupt after this many frames, or this long after the first. */
#define ENET_TXIC	  0x0f0
#define ENET_RXIC	  0x100
#define ENET_IC_TIME	  GENMASK(15, 0) /* In units of 64 cycles. */
#define ENET_IC_FRAMES	  GENMASK(27, 20)
#define ENET_IC_AHB_CLOCK BIT(30)
#define ENET_IC_ENABLE	  BIT(31)

/* Hash filters of 64 bits, for unicast and for multicast addresses. */
#define ENET_IAUR 0x118
#define ENET_IALR 0x11c
#define ENET_GAUR 0x120
#define ENET_GALR 0x124

#define ENET_TFWR	 0x144
#define ENET_TFWR_STRFWD BIT(8) /* Fetch a whole frame before sending any of it. */

#define ENET_RDSR 0x180
#define ENET_TDSR 0x184
#define ENET_MRBR 0x188 /* The size of each receive buffer. */
#define ENET_FTRL 0x1b0 /* Longer frames are cut to this. */

#define ENET_RACC	  0x1c4
#define ENET_RACC_SHIFT16 BIT(7) /* Put two bytes before each frame, to align its IP header. */
#define ENET_RX_SHIFT	  2

#define ENET_IEEE_R_MACERR 0x2d8 /* Frames that were lost for want of a buffer. */

/* Buffers in both directions must start on this boundary. */
#define ENET_DMA_ALIGN 16

struct enet_desc {
	__le16 length;
	__le16 status;
	__le32 buffer;
	__le32 extended;
	__le32 reserved[5];
};

/* Bits of status. */
#define ENET_DESC_OWNED	   BIT(15) /* By the MAC, which clears this when it has done. */
#define ENET_DESC_WRAP	   BIT(13) /* The last descriptor of the ring. */
#define ENET_DESC_LAST	   BIT(11) /* The last descriptor of a frame. */
#define ENET_TX_APPEND_FCS BIT(10)
#define ENET_RX_MULTICAST  BIT(6)
#define ENET_RX_TOO_LONG   BIT(5)
#define ENET_RX_MISALIGNED BIT(4)
#define ENET_RX_BAD_FCS	   BIT(2)
#define ENET_RX_OVERRUN	   BIT(1)
#define ENET_RX_TRUNCATED  BIT(0)

/* Bits of extended. */
#define ENET_TX_INTERRUPT BIT(30)
#define ENET_TX_ERROR	  BIT(15)
#define ENET_RX_INTERRUPT BIT(23)
#define ENET_RX_UNCHECKED (BIT(5) | BIT(4)) /* A checksum was wrong, or the MAC knew of none. */

#endif
