// SPDX-License-Identifier: GPL-2.0-only
/* The controller: setting it up, and starting and stopping its channels. */

#include <linux/clk.h>
#include <linux/dma-mapping.h>
#include <linux/iopoll.h>
#include <linux/module.h>
#include <linux/of_dma.h>
#include <linux/platform_device.h>

#include "sdma.h"

#define CHN0ADDR_BOOT		 0x4050 /* The boot script, and contexts of 32 words. */
#define CONFIG_STATIC_SWITCHING	 0
#define CONFIG_DYNAMIC_SWITCHING 3
#define COMMAND_SET_DATA	 1
#define CONTEXT_RAM		 0x800
#define CONTEXT_WORDS		 (sizeof(struct sdma_context) / sizeof(u32))
#define LOAD_TIMEOUT_US		 500

static void sdma_set_bit(struct sdma *sdma, unsigned int reg, unsigned int channel, bool on)
{
	writel((readl(sdma->regs + reg) & ~BIT(channel)) | (on ? BIT(channel) : 0),
	       sdma->regs + reg);
}

static void sdma_run(struct sdma *sdma, unsigned int channel, dma_addr_t bds)
{
	sdma->shared->control[channel].first = bds;
	sdma->shared->control[channel].next = bds;
	writel(BIT(channel), sdma->regs + SDMA_HSTART);
}

static void sdma_load_context(struct sdma_channel *channel, const struct sdma_transfer *transfer)
{
	struct sdma *sdma = to_sdma(channel);
	u64 event = transfer->script == SDMA_COPY ? 0 : BIT_ULL(channel->event);
	u32 running;

	sdma->shared->context = (struct sdma_context){
		.pc = { transfer->script },
		.r = { upper_32_bits(event), lower_32_bits(event), [6] = transfer->fifo,
		       transfer->watermark },
	};
	sdma->shared->loader = (struct sdma_bd){
		.count = CONTEXT_WORDS,
		.status = BD_OWNED | BD_WRAP | BD_EXTENDED,
		.command = COMMAND_SET_DATA,
		.buffer = sdma->shared_dma + offsetof(struct sdma_shared, context),
		.second_buffer = CONTEXT_RAM + CONTEXT_WORDS * channel->number,
	};
	sdma_run(sdma, 0, sdma->shared_dma + offsetof(struct sdma_shared, loader));
	if (readl_poll_timeout_atomic(sdma->regs + SDMA_STOP_STAT, running, !(running & 1), 1,
				      LOAD_TIMEOUT_US))
		dev_err(sdma->dma.dev, "channel 0 does not finish\n");
	writel(CONFIG_DYNAMIC_SWITCHING, sdma->regs + SDMA_CONFIG);
}

void sdma_start(struct sdma_channel *channel, const struct sdma_transfer *transfer)
{
	struct sdma *sdma = to_sdma(channel);

	sdma_load_context(channel, transfer);
	sdma_set_bit(sdma, SDMA_EVTOVR, channel->number, transfer->script == SDMA_COPY);
	if (transfer->script != SDMA_COPY)
		sdma_set_bit(sdma, SDMA_CHNENBL(channel->event), channel->number, true);
	sdma_run(sdma, channel->number, transfer->tx.phys);
}

void sdma_stop(struct sdma_channel *channel)
{
	struct sdma *sdma = to_sdma(channel);

	writel(BIT(channel->number), sdma->regs + SDMA_STOP_STAT);
	writel(BIT(channel->number), sdma->regs + SDMA_INTR);
	if (channel->event >= 0)
		sdma_set_bit(sdma, SDMA_CHNENBL(channel->event), channel->number, false);
}

/* The cells are the request's number, the kind of peripheral and a priority. Only the first
 * matters. */
static struct dma_chan *sdma_translate(struct of_phandle_args *specifier, struct of_dma *controller)
{
	struct sdma *sdma = controller->of_dma_data;
	struct dma_chan *chan;

	chan = specifier->args[0] < SDMA_EVENTS ?
		       __dma_request_channel(NULL, NULL, NULL, sdma->dma.dev->of_node) :
		       NULL;
	if (chan)
		to_sdma_channel(chan)->event = specifier->args[0];
	return chan;
}

static void sdma_reset(struct sdma *sdma)
{
	unsigned int i;

	writel(~0U, sdma->regs + SDMA_STOP_STAT);
	for (i = 0; i < SDMA_EVENTS; i++)
		writel(0, sdma->regs + SDMA_CHNENBL(i));
	for (i = 0; i < SDMA_CHANNELS; i++)
		writel(i ? 1 : 7, sdma->regs + SDMA_CHNPRI(i));
	writel(BIT(0), sdma->regs + SDMA_EVTOVR);
	writel(CHN0ADDR_BOOT, sdma->regs + SDMA_CHN0ADDR);
	writel(CONFIG_STATIC_SWITCHING, sdma->regs + SDMA_CONFIG);
	writel(sdma->shared_dma, sdma->regs + SDMA_MC0PTR);
}

static void sdma_stop_translating(void *node)
{
	of_dma_controller_free(node);
}

static int sdma_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct sdma *sdma;
	int irq, err;

	sdma = devm_kzalloc(dev, sizeof(*sdma), GFP_KERNEL);
	if (!sdma)
		return -ENOMEM;
	spin_lock_init(&sdma->lock);
	sdma->dma.dev = dev;
	sdma_add_channels(sdma);
	dma_set_max_seg_size(dev, SDMA_LARGEST_PIECE);

	sdma->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(sdma->regs))
		return PTR_ERR(sdma->regs);

	sdma->shared =
		dmam_alloc_coherent(dev, sizeof(*sdma->shared), &sdma->shared_dma, GFP_KERNEL);
	sdma->pool = dmam_pool_create("sdma", dev, SDMA_MOST_PIECES * sizeof(struct sdma_bd),
				      sizeof(u32), 0);
	if (!sdma->shared || !sdma->pool)
		return -ENOMEM;

	err = PTR_ERR_OR_ZERO(devm_clk_get_enabled(dev, "ipg")) ?:
		      PTR_ERR_OR_ZERO(devm_clk_get_enabled(dev, "ahb"));
	if (err)
		return dev_err_probe(dev, err, "no clock\n");
	sdma_reset(sdma);

	irq = platform_get_irq(pdev, 0);
	err = irq < 0 ? irq : devm_request_irq(dev, irq, sdma_interrupt, 0, dev_name(dev), sdma);
	if (!err)
		err = dmaenginem_async_device_register(&sdma->dma);
	if (!err)
		err = of_dma_controller_register(dev->of_node, sdma_translate, sdma);
	return err ?: devm_add_action_or_reset(dev, sdma_stop_translating, dev->of_node);
}

static const struct of_device_id sdma_matches[] = { { .compatible = "fsl,imx6ul-sdma" }, {} };
MODULE_DEVICE_TABLE(of, sdma_matches);

static struct platform_driver sdma_driver = {
	.probe = sdma_probe,
	/* A channel's user cannot be told that its controller has gone. */
	.driver = { .name = "sdma", .of_match_table = sdma_matches, .suppress_bind_attrs = true },
};
module_platform_driver(sdma_driver);

MODULE_DESCRIPTION("i.MX6UL Smart DMA controller");
MODULE_LICENSE("GPL");
