// SPDX-License-Identifier: GPL-2.0-only
/* An engine that adds up bytes by DMA. Write them to "sum" in sysfs, and then read that file. */

#include <linux/completion.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "widget.h"

#define REG_CONTROL 0x00
#define REG_STATUS  0x04
#define REG_SOURCE  0x08
#define REG_LENGTH  0x0c
#define REG_SUM	    0x10

#define CONTROL_START	   BIT(0)
#define CONTROL_IRQ_ENABLE BIT(1)
#define STATUS_DONE	   BIT(0)
#define STATUS_ERROR	   BIT(1)

struct widget_engine {
	void __iomem *regs;
	struct mutex lock; /* Held for one whole job. */
	struct completion finished;
	u32 status;
	long last_sum;
};

static irqreturn_t widget_interrupt(int irq, void *data)
{
	struct widget_engine *engine = data;
	u32 status = readl(engine->regs + REG_STATUS) & (STATUS_DONE | STATUS_ERROR);

	if (!status)
		return IRQ_NONE;
	writel(status, engine->regs + REG_STATUS);
	engine->status = status;
	complete(&engine->finished);
	return IRQ_HANDLED;
}

long widget_sum(struct device *dev, void *bytes, size_t size)
{
	struct widget_engine *engine = dev_get_drvdata(dev);
	dma_addr_t address;
	long result;

	if (!size || size > U16_MAX)
		return -EINVAL;
	address = dma_map_single(dev, bytes, size, DMA_TO_DEVICE);
	if (dma_mapping_error(dev, address))
		return -ENOMEM;

	mutex_lock(&engine->lock);
	reinit_completion(&engine->finished);
	writel(address, engine->regs + REG_SOURCE);
	writel(size, engine->regs + REG_LENGTH);
	writel(CONTROL_START | CONTROL_IRQ_ENABLE, engine->regs + REG_CONTROL);
	if (!wait_for_completion_timeout(&engine->finished, HZ))
		result = -ETIMEDOUT;
	else
		result = engine->status & STATUS_ERROR ? -EIO : (long)readl(engine->regs + REG_SUM);
	mutex_unlock(&engine->lock);

	dma_unmap_single(dev, address, size, DMA_TO_DEVICE);
	return result;
}
EXPORT_SYMBOL_GPL(widget_sum);

static ssize_t sum_store(struct device *dev, struct device_attribute *attr, const char *text,
			 size_t size)
{
	struct widget_engine *engine = dev_get_drvdata(dev);
	void *copy = kmemdup(text, size, GFP_KERNEL);
	long sum = copy ? widget_sum(dev, copy, size) : -ENOMEM;

	kfree(copy);
	if (sum < 0)
		return sum;
	engine->last_sum = sum;
	return size;
}

static ssize_t sum_show(struct device *dev, struct device_attribute *attr, char *text)
{
	struct widget_engine *engine = dev_get_drvdata(dev);

	return sysfs_emit(text, "%ld\n", engine->last_sum);
}
static DEVICE_ATTR_RW(sum);

static struct attribute *widget_attrs[] = { &dev_attr_sum.attr, NULL };
ATTRIBUTE_GROUPS(widget);

static int widget_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct widget_engine *engine;
	int irq;

	engine = devm_kzalloc(dev, sizeof(*engine), GFP_KERNEL);
	if (!engine)
		return -ENOMEM;
	mutex_init(&engine->lock);
	init_completion(&engine->finished);
	dev_set_drvdata(dev, engine);

	engine->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(engine->regs))
		return PTR_ERR(engine->regs);

	irq = platform_get_irq(pdev, 0);
	if (irq < 0)
		return irq;
	return devm_request_irq(dev, irq, widget_interrupt, 0, dev_name(dev), engine);
}

static const struct of_device_id widget_matches[] = { { .compatible = "acme,widget" }, {} };
MODULE_DEVICE_TABLE(of, widget_matches);

static struct platform_driver widget_driver = {
	.probe = widget_probe,
	.driver = {
		.name = "widget",
		.of_match_table = widget_matches,
		.dev_groups = widget_groups,
	},
};
module_platform_driver(widget_driver);

MODULE_DESCRIPTION("DMA adding engine");
MODULE_LICENSE("GPL");
