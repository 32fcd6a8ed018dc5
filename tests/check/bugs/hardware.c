// SPDX-License-Identifier: GPL-2.0-only
#include "bugs.h"

#define SIZE  64
#define READY (ENET_DESC_OWNED | ENET_DESC_LAST | ENET_TX_APPEND_FCS | ENET_DESC_WRAP)

/* The MAC's short descriptor. The transmit ring here has just one. */
static struct descriptor {
	u16 length;
	u16 status;
	u32 buffer;
} *ring;
static u8 *buffer;

static void start_mac(void)
{
	dma_addr_t ring_dma;

	start_clocks();
	buffer = devm_kzalloc(dev, SIZE, GFP_KERNEL);
	ring = dmam_alloc_coherent(dev, sizeof(*ring), &ring_dma, GFP_KERNEL);
	writel(ring_dma, regs + ENET_TDSR);
	writel(ENET_ECR_DBSWP | ENET_ECR_ETHEREN, regs + ENET_ECR);
}

static dma_addr_t map(enum dma_data_direction direction)
{
	dma_addr_t dma = dma_map_single(dev, buffer, SIZE, direction); /* wrong_direction: dma-unmapped */ /* mapping_left: leak */

	BUG_ON(dma_mapping_error(dev, dma));
	return dma;
}

static void send(dma_addr_t dma)
{
	ring->length = SIZE;
	ring->buffer = dma;
	dma_wmb();
	ring->status = READY;
	writel(0, regs + ENET_TDAR);
	msleep(1);
}

CASE(wrong_size)
{
	start_mac();
	dma_unmap_single(dev, map(DMA_TO_DEVICE), fixed ? SIZE : 60, DMA_TO_DEVICE); /* wrong_size: dma-api */
}

CASE(unchecked_mapping)
{
	dma_addr_t dma;

	start_mac();
	dma = dma_map_single(dev, buffer, SIZE, DMA_TO_DEVICE); /* unchecked_mapping: dma-api */
	if (!fixed || !dma_mapping_error(dev, dma))
		dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE);
}

CASE(unmapped_twice)
{
	dma_addr_t dma;

	start_mac();
	dma = map(DMA_TO_DEVICE);
	dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE);
	if (!fixed)
		dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE); /* unmapped_twice: dma-api */
}

CASE(sync_beyond_mapping)
{
	dma_addr_t dma;

	start_mac();
	dma = map(DMA_FROM_DEVICE);
	dma_sync_single_for_cpu(dev, dma + 2, SIZE - 2 * fixed, DMA_FROM_DEVICE); /* sync_beyond_mapping: dma-api */
	dma_unmap_single(dev, dma, SIZE, DMA_FROM_DEVICE);
}

CASE(mapping_left)
{
	dma_addr_t dma;

	buffer = page_address(alloc_page(GFP_KERNEL));
	dma = map(DMA_TO_DEVICE);
	if (fixed)
		dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE);
	free_page((unsigned long)buffer); /* mapping_left: dma-ownership */
}

CASE(read_before_sync)
{
	dma_addr_t dma;

	start_mac();
	dma = map(DMA_FROM_DEVICE);
	if (fixed)
		dma_sync_single_for_cpu(dev, dma, SIZE, DMA_FROM_DEVICE);
	sink = buffer[12]; /* read_before_sync: dma-ownership */
	dma_unmap_single(dev, dma, SIZE, DMA_FROM_DEVICE);
}

CASE(read_after_recycling)
{
	dma_addr_t dma;
	int round;

	start_mac();
	dma = map(DMA_FROM_DEVICE);
	for (round = 0; round < 3; round++) {
		dma_sync_single_for_cpu(dev, dma, 20, DMA_FROM_DEVICE);
		sink = buffer[12];
		dma_sync_single_for_device(dev, dma, SIZE, DMA_FROM_DEVICE);
	}
	if (!fixed)
		sink = buffer[40]; /* read_after_recycling: dma-ownership */
	dma_unmap_single(dev, dma, SIZE, DMA_FROM_DEVICE);
}

CASE(padded_after_mapping)
{
	dma_addr_t dma;

	start_mac();
	dma = map(DMA_TO_DEVICE);
	sink = buffer[0];
	if (!fixed)
		memset(buffer + 42, 0, 18); /* padded_after_mapping: dma-ownership */
	dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE);
}

CASE(never_synced_back)
{
	dma_addr_t dma;

	start_mac();
	dma = map(DMA_TO_DEVICE);
	dma_sync_single_for_cpu(dev, dma, SIZE, DMA_TO_DEVICE); /* never_synced_back: dma-ownership */
	buffer[0] = 1;
	if (fixed)
		dma_sync_single_for_device(dev, dma, SIZE, DMA_TO_DEVICE);
	send(dma);
	dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE);
}

CASE(unmapped_too_early)
{
	dma_addr_t dma;

	start_mac();
	dma = map(DMA_TO_DEVICE);
	if (fixed)
		send(dma);
	dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE); /* unmapped_too_early: dma-unmapped */
	if (!fixed)
		send(dma);
}

CASE(wrong_direction)
{
	enum dma_data_direction direction = fixed ? DMA_TO_DEVICE : DMA_FROM_DEVICE;
	dma_addr_t dma;

	start_mac();
	dma = map(direction);
	send(dma);
	dma_unmap_single(dev, dma, SIZE, direction);
}

/* The first descriptor, which the MAC has not yet been told of, is sound either way. */
CASE(no_barrier_before_ownership)
{
	dma_addr_t dma;
	int i;

	start_mac();
	dma = map(DMA_TO_DEVICE);
	for (i = 0; i < 2; i++) {
		ring->buffer = dma;
		ring->length = SIZE;
		if (fixed && i)
			dma_wmb();
		ring->status |= READY; /* no_barrier_before_ownership: dma-barrier */
		writel(0, regs + ENET_TDAR);
		msleep(1);
	}
	dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE);
}

CASE(relaxed_doorbell)
{
	dma_addr_t dma;

	start_mac();
	dma = map(DMA_TO_DEVICE);
	ring->length = SIZE;
	ring->buffer = dma;
	dma_wmb();
	ring->status = READY;
	(fixed ? writel : writel_relaxed)(0, regs + ENET_TDAR); /* relaxed_doorbell: dma-barrier */
	msleep(1);
	dma_unmap_single(dev, dma, SIZE, DMA_TO_DEVICE);
}

CASE(reset_before_clock)
{
	if (fixed)
		start_clocks();
	writel(ENET_ECR_RESET, regs + ENET_ECR); /* reset_before_clock: clock-gated */
}

CASE(statistics_after_clock)
{
	struct clk *clk = devm_clk_get(dev, "ipg");

	clk_prepare_enable(clk);
	if (!fixed)
		clk_disable_unprepare(clk);
	sink = readl(regs + ENET_IEEE_R_MACERR); /* statistics_after_clock: clock-gated */
	if (fixed)
		clk_disable_unprepare(clk);
}

CASE(narrow_access)
{
	start_clocks();
	sink = fixed ? readl(regs + ENET_EIR) : readb(regs + ENET_EIR); /* narrow_access: bad-register */
}

CASE(offset_in_words)
{
	start_clocks();
	sink = readl(regs + (fixed ? ENET_EIR : ENET_EIR / 4)); /* offset_in_words: bad-register */
}
