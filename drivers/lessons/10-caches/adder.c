// SPDX-License-Identifier: GPL-2.0-only
#include <linux/dma-mapping.h>
#include <linux/iopoll.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include "adder.h"

#define REG_RING     0x00
#define REG_DOORBELL 0x04

#define SLOTS 8
#define OWN   BIT(31)

struct descriptor {
	u32 address;
	u32 size;
	u32 spare;
	u32 flags;
};

struct adder {
	void __iomem *regs;
	struct descriptor *ring; /* Coherent. */
	unsigned int next;
	u8 *buffer; /* Cached, and mapped for as long as the driver is bound. */
	dma_addr_t buffer_dma;
};

int adder_increment(struct device *dev, u8 *bytes, size_t size)
{
	struct adder *adder = dev_get_drvdata(dev);
	struct descriptor *slot = &adder->ring[adder->next++ % SLOTS];
	u32 flags;

	memcpy(adder->buffer, bytes, size);
#ifndef STARTING_POINT
	dma_sync_single_for_device(dev, adder->buffer_dma, ADDER_MOST_BYTES, DMA_BIDIRECTIONAL);
#endif

	slot->address = adder->buffer_dma;
	slot->size = size;
#ifndef STARTING_POINT
	dma_wmb();
#endif
	WRITE_ONCE(slot->flags, OWN);
	writel(1, adder->regs + REG_DOORBELL);

	if (read_poll_timeout(READ_ONCE, flags, !(flags & OWN), 10, 1000, false, slot->flags))
		return -ETIMEDOUT;
	dma_rmb(); /* The same for loads: nothing below is read before OWN is. */

#ifndef STARTING_POINT
	dma_sync_single_for_cpu(dev, adder->buffer_dma, ADDER_MOST_BYTES, DMA_BIDIRECTIONAL);
#endif
	memcpy(bytes, adder->buffer, size);
	return 0;
}
EXPORT_SYMBOL_GPL(adder_increment);

static int adder_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct adder *adder = devm_kzalloc(dev, sizeof(*adder), GFP_KERNEL);
	dma_addr_t ring_dma;

	if (!adder)
		return -ENOMEM;
	dev_set_drvdata(dev, adder);
	adder->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(adder->regs))
		return PTR_ERR(adder->regs);
	adder->ring = dmam_alloc_coherent(dev, SLOTS * sizeof(*adder->ring), &ring_dma, GFP_KERNEL);
	adder->buffer = devm_kzalloc(dev, ADDER_MOST_BYTES, GFP_KERNEL);
	if (!adder->ring || !adder->buffer)
		return -ENOMEM;
	writel(ring_dma, adder->regs + REG_RING);

	adder->buffer_dma = dma_map_single(dev, adder->buffer, ADDER_MOST_BYTES, DMA_BIDIRECTIONAL);
	if (dma_mapping_error(dev, adder->buffer_dma))
		return -ENOMEM;
	dma_sync_single_for_cpu(dev, adder->buffer_dma, ADDER_MOST_BYTES, DMA_BIDIRECTIONAL);
	return 0;
}

static void adder_remove(struct platform_device *pdev)
{
	struct adder *adder = platform_get_drvdata(pdev);

	dma_unmap_single(&pdev->dev, adder->buffer_dma, ADDER_MOST_BYTES, DMA_BIDIRECTIONAL);
}

static const struct of_device_id adder_matches[] = { { .compatible = "drydock,adder" }, {} };

static struct platform_driver adder_driver = {
	.probe = adder_probe,
	.remove = adder_remove,
	.driver = { .name = "adder", .of_match_table = adder_matches },
};
module_platform_driver(adder_driver);

MODULE_DESCRIPTION("Lesson 10: caches and barriers");
MODULE_LICENSE("GPL");
