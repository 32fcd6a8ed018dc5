/* SPDX-License-Identifier: GPL-2.0-only */
/* The i.MX6UL's Smart DMA controller, with the scripts in its ROM. */
#ifndef SDMA_H
#define SDMA_H

#include <linux/dmaengine.h>
#include <linux/dmapool.h>
#include <linux/interrupt.h>
#include <linux/spinlock.h>

#define SDMA_MC0PTR	     0x000
#define SDMA_INTR	     0x004
#define SDMA_STOP_STAT	     0x008
#define SDMA_HSTART	     0x00c
#define SDMA_EVTOVR	     0x010 /* These channels run without a request from a peripheral. */
#define SDMA_CONFIG	     0x038
#define SDMA_CHN0ADDR	     0x05c
#define SDMA_CHNPRI(channel) (0x100 + 4 * (channel))
#define SDMA_CHNENBL(event)  (0x200 + 4 * (event))

#define SDMA_CHANNELS	   8 /* Of its 32. Channel 0 only loads the others' contexts. */
#define SDMA_EVENTS	   48
#define SDMA_LARGEST_PIECE 0xfffc
#define SDMA_MOST_PIECES   80 /* In one transfer. */

enum sdma_script {
	SDMA_COPY = 642,
	SDMA_FROM_FIFO = 683,
	SDMA_TO_FIFO = 747
};

#define BD_OWNED     BIT(0)
#define BD_WRAP	     BIT(1)
#define BD_CONTINUE  BIT(2)
#define BD_INTERRUPT BIT(3)
#define BD_ERROR     BIT(4)
#define BD_EXTENDED  BIT(7)

struct sdma_bd {
	u16 count;
	u8 status;
	u8 command;
	u32 buffer;
	u32 second_buffer;
};

/* A channel's registers, as its script starts with them. */
struct sdma_context {
	u32 pc[2];
	u32 r[8];
	u32 rest[22];
};

/* What the controller reads, apart from the transfers' descriptors. */
struct sdma_shared {
	struct {
		u32 next, first, unused[2];
	} control[SDMA_CHANNELS];
	struct sdma_bd loader;
	struct sdma_context context;
};

struct sdma_transfer {
	struct dma_async_tx_descriptor tx;
	struct list_head node;
	enum sdma_script script;
	u32 fifo, watermark;
	bool failed;
	unsigned int count;
	struct sdma_bd *bds; /* At tx.phys. */
};

struct sdma_channel {
	struct dma_chan chan;
	unsigned int number;
	int event; /* Its peripheral's request, or -1. */
	struct dma_slave_config config;
	/* A transfer goes through these in turn. The first of @issued is running. */
	struct list_head prepared, submitted, issued, finished;
	struct list_head dropped; /* Terminated, and to be freed. */
	dma_cookie_t failed_cookie;
	struct tasklet_struct finisher;
};

struct sdma {
	struct dma_device dma;
	void __iomem *regs;
	struct sdma_shared *shared;
	dma_addr_t shared_dma;
	struct dma_pool *pool; /* Each block has the descriptors of one transfer. */
	spinlock_t lock;       /* Over the registers, channel 0 and every list. */
	struct sdma_channel channels[SDMA_CHANNELS];
};

#define to_sdma(channel)	  container_of((channel)->chan.device, struct sdma, dma)
#define to_sdma_channel(dma_chan) container_of(dma_chan, struct sdma_channel, chan)

/* channel.c */
void sdma_add_channels(struct sdma *sdma);
irqreturn_t sdma_interrupt(int irq, void *data);

/* main.c. The lock is held. */
void sdma_start(struct sdma_channel *channel, const struct sdma_transfer *transfer);
void sdma_stop(struct sdma_channel *channel);

#endif
