// SPDX-License-Identifier: GPL-2.0-only
#include <linux/completion.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/iopoll.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include "sampler.h"

#define REG_CONTROL 0x04
#define REG_STATUS  0x08
#define REG_DATA    0x0c
#define REG_COUNT   0x10
#define REG_BUFFER  0x14

#define CONTROL_IRQ_ENABLE BIT(0)
#define CONTROL_DMA	   BIT(1)
#define STATUS_READY	   BIT(0)
#define STATUS_DONE	   BIT(1)

struct sampler {
	void __iomem *regs;
	struct completion finished;
	u16 *next; /* Where the handler is to put a sample, and how many more it is to take. */
	unsigned int left;
};

static void sampler_start(struct sampler *sampler, u32 mode, unsigned int count)
{
	u32 others = readl(sampler->regs + REG_CONTROL) & ~(CONTROL_IRQ_ENABLE | CONTROL_DMA);

	writel(others | mode, sampler->regs + REG_CONTROL);
	writel(count, sampler->regs + REG_COUNT);
}

/* Sleeps until the handler completes `finished`. */
static int sampler_run(struct sampler *sampler, u32 mode, unsigned int count)
{
	reinit_completion(&sampler->finished);
	sampler_start(sampler, mode, count);
	return wait_for_completion_timeout(&sampler->finished, HZ / 50) ? 0 : -ETIMEDOUT;
}

int sampler_read_polling(struct device *dev, u16 *samples, unsigned int count)
{
	struct sampler *sampler = dev_get_drvdata(dev);

	sampler_start(sampler, 0, count);
	while (count--) {
#ifdef STARTING_POINT
		/* TASK 1 */
#else
		u32 status;

		if (readl_poll_timeout_atomic(sampler->regs + REG_STATUS, status,
					      status & STATUS_READY, 0, 1000))
			return -ETIMEDOUT;
#endif
		*samples++ = readl(sampler->regs + REG_DATA);
	}
	return 0;
}
EXPORT_SYMBOL_GPL(sampler_read_polling);

static irqreturn_t sampler_interrupt(int irq, void *data)
{
	struct sampler *sampler = data;
	u32 status = readl(sampler->regs + REG_STATUS);

	if (status & STATUS_READY) {
#ifdef STARTING_POINT
		readl(sampler->regs + REG_DATA); /* TASK 2 */
#else
		*sampler->next++ = readl(sampler->regs + REG_DATA);
		if (!--sampler->left)
			complete(&sampler->finished);
#endif
	}
#ifdef STARTING_POINT
	/* TASK 3 */
#else
	if (status & STATUS_DONE) {
		writel(STATUS_DONE, sampler->regs + REG_STATUS);
		complete(&sampler->finished);
	}
#endif
	return IRQ_RETVAL(status & (STATUS_READY | STATUS_DONE));
}

int sampler_read_irq(struct device *dev, u16 *samples, unsigned int count)
{
	struct sampler *sampler = dev_get_drvdata(dev);

	sampler->next = samples;
	sampler->left = count;
	return sampler_run(sampler, CONTROL_IRQ_ENABLE, count);
}
EXPORT_SYMBOL_GPL(sampler_read_irq);

int sampler_read_dma(struct device *dev, u16 *samples, unsigned int count)
{
#ifdef STARTING_POINT
	return -EOPNOTSUPP; /* TASK 3 */
#else
	struct sampler *sampler = dev_get_drvdata(dev);
	size_t size = count * sizeof(*samples);
	dma_addr_t buffer = dma_map_single(dev, samples, size, DMA_FROM_DEVICE);
	int err;

	if (dma_mapping_error(dev, buffer))
		return -ENOMEM;
	writel(buffer, sampler->regs + REG_BUFFER);
	err = sampler_run(sampler, CONTROL_DMA | CONTROL_IRQ_ENABLE, count);
	if (err)
		sampler_start(sampler, 0, 0); /* It must not write to a buffer that is unmapped. */
	dma_unmap_single(dev, buffer, size, DMA_FROM_DEVICE);
	return err;
#endif
}
EXPORT_SYMBOL_GPL(sampler_read_dma);

static int sampler_probe(struct platform_device *pdev)
{
	struct sampler *sampler = devm_kzalloc(&pdev->dev, sizeof(*sampler), GFP_KERNEL);
	int irq = platform_get_irq(pdev, 0);

	if (!sampler)
		return -ENOMEM;
	if (irq < 0)
		return irq;
	init_completion(&sampler->finished);
	platform_set_drvdata(pdev, sampler);
	sampler->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(sampler->regs))
		return PTR_ERR(sampler->regs);
	return devm_request_irq(&pdev->dev, irq, sampler_interrupt, 0, "sampler", sampler);
}

static const struct of_device_id sampler_matches[] = { { .compatible = "drydock,sampler" }, {} };

static struct platform_driver sampler_driver = {
	.probe = sampler_probe,
	.driver = { .name = "sampler", .of_match_table = sampler_matches },
};
module_platform_driver(sampler_driver);

MODULE_DESCRIPTION("Lesson 9: polling, interrupts and DMA");
MODULE_LICENSE("GPL");
