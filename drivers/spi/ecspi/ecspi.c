// SPDX-License-Identifier: GPL-2.0-only
/* The i.MX ECSPI as a master of bytes, with GPIO chip selects. Long transfers go by DMA. */

#include <linux/clk.h>
#include <linux/completion.h>
#include <linux/dmaengine.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/spi/spi.h>

#define RXDATA	  0x00
#define TXDATA	  0x04
#define CONREG	  0x08
#define CONFIGREG 0x0c
#define INTREG	  0x10
#define DMAREG	  0x14

/* Enabled, a master on every channel, and sending each byte as soon as it is written. */
#define CONREG_RUN		 (BIT(0) | BIT(3) | GENMASK(7, 4) | 7 << 20)
#define CONREG_DIVIDE(pre, post) ((pre) << 12 | (post) << 8)
#define CONFIGREG_PHASE		 BIT(0)
#define CONFIGREG_POLARITY	 (BIT(4) | BIT(20))
#define INTREG_RX_THRESHOLD	 BIT(4)
#define DMAREG_RX_ABOVE(words)	 ((words) << 16)
#define DMAREG_REQUESTS		 (BIT(7) | BIT(23))

#define FIFO_WORDS 64

struct ecspi {
	void __iomem *regs;
	phys_addr_t address;
	struct clk *clk;
	struct completion done;
};

static irqreturn_t ecspi_interrupt(int irq, void *data)
{
	struct ecspi *spi = data;

	writel(0, spi->regs + INTREG);
	complete(&spi->done);
	return IRQ_HANDLED;
}

static void ecspi_dma_done(void *done)
{
	complete(done);
}

static int ecspi_wait(struct spi_controller *host, struct spi_transfer *transfer)
{
	struct ecspi *spi = spi_controller_get_devdata(host);
	unsigned long timeout = msecs_to_jiffies(spi_controller_xfer_timeout(host, transfer));

	return wait_for_completion_timeout(&spi->done, timeout) ? 0 : -ETIMEDOUT;
}

/* A FIFO's worth at a time. The interrupt comes when as much has been received. */
static int ecspi_copy(struct spi_controller *host, struct spi_transfer *transfer)
{
	struct ecspi *spi = spi_controller_get_devdata(host);
	const u8 *out = transfer->tx_buf;
	u8 *in = transfer->rx_buf;
	unsigned int left, count, i;

	for (left = transfer->len; left; left -= count) {
		count = min_t(unsigned int, left, FIFO_WORDS);
		reinit_completion(&spi->done);
		writel(DMAREG_RX_ABOVE(count - 1), spi->regs + DMAREG);
		for (i = 0; i < count; i++)
			writel(*out++, spi->regs + TXDATA);
		writel(INTREG_RX_THRESHOLD, spi->regs + INTREG);
		if (ecspi_wait(host, transfer))
			return -ETIMEDOUT;
		for (i = 0; i < count; i++)
			*in++ = readl(spi->regs + RXDATA);
	}
	return 0;
}

static bool ecspi_can_dma(struct spi_controller *host, struct spi_device *device,
			  struct spi_transfer *transfer)
{
	return !host->fallback && transfer->len > FIFO_WORDS;
}

static bool ecspi_queue(struct ecspi *spi, struct dma_chan *chan, struct sg_table *table,
			enum dma_transfer_direction direction)
{
	struct dma_slave_config config = {
		.src_addr = spi->address + RXDATA,
		.dst_addr = spi->address + TXDATA,
		.src_addr_width = DMA_SLAVE_BUSWIDTH_1_BYTE,
		.dst_addr_width = DMA_SLAVE_BUSWIDTH_1_BYTE,
		.src_maxburst = 1,
		.dst_maxburst = 1,
	};
	struct dma_async_tx_descriptor *tx;

	dmaengine_slave_config(chan, &config);
	tx = dmaengine_prep_slave_sg(chan, table->sgl, table->nents, direction, DMA_PREP_INTERRUPT);
	if (!tx)
		return false;

	tx->callback = direction == DMA_DEV_TO_MEM ? ecspi_dma_done : NULL;
	tx->callback_param = &spi->done;
	dmaengine_submit(tx);
	dma_async_issue_pending(chan);
	return true;
}

/* A byte is sent only when the FIFO is empty, so the receiving channel can never fall behind. */
static int ecspi_stream(struct spi_controller *host, struct spi_transfer *transfer)
{
	struct ecspi *spi = spi_controller_get_devdata(host);
	int err = -ENOMEM;

	reinit_completion(&spi->done);
	if (ecspi_queue(spi, host->dma_rx, &transfer->rx_sg, DMA_DEV_TO_MEM) &&
	    ecspi_queue(spi, host->dma_tx, &transfer->tx_sg, DMA_MEM_TO_DEV)) {
		writel(DMAREG_REQUESTS, spi->regs + DMAREG);
		err = ecspi_wait(host, transfer);
		writel(0, spi->regs + DMAREG);
	} else {
		transfer->error |= SPI_TRANS_FAIL_NO_START;
	}
	if (err) {
		dmaengine_terminate_sync(host->dma_tx);
		dmaengine_terminate_sync(host->dma_rx);
	}
	return err;
}

static int ecspi_transfer(struct spi_controller *host, struct spi_device *device,
			  struct spi_transfer *transfer)
{
	struct ecspi *spi = spi_controller_get_devdata(host);
	u32 divider = DIV_ROUND_UP(clk_get_rate(spi->clk), transfer->speed_hz);
	u32 post = fls((divider - 1) / 16);

	writel(CONREG_RUN | CONREG_DIVIDE((divider - 1) >> post, post), spi->regs + CONREG);
	return transfer->rx_sg_mapped ? ecspi_stream(host, transfer) : ecspi_copy(host, transfer);
}

/* The clock must rest at its level before the chip is selected. Disabling empties the FIFOs. */
static int ecspi_prepare(struct spi_controller *host, struct spi_message *message)
{
	struct ecspi *spi = spi_controller_get_devdata(host);
	u32 mode = message->spi->mode;

	writel(0, spi->regs + CONREG);
	writel(CONREG_RUN, spi->regs + CONREG);
	writel((mode & SPI_CPHA ? CONFIGREG_PHASE : 0) | (mode & SPI_CPOL ? CONFIGREG_POLARITY : 0),
	       spi->regs + CONFIGREG);
	return 0;
}

static void ecspi_release_channel(void *chan)
{
	dma_release_channel(chan);
}

static int ecspi_request_channel(struct device *dev, const char *name, struct dma_chan **chan)
{
	*chan = dma_request_chan(dev, name);
	return PTR_ERR_OR_ZERO(*chan) ?:
					devm_add_action_or_reset(dev, ecspi_release_channel, *chan);
}

static int ecspi_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct spi_controller *host;
	struct resource *res;
	struct ecspi *spi;
	int irq, err;

	host = devm_spi_alloc_host(dev, sizeof(*spi));
	if (!host)
		return -ENOMEM;
	spi = spi_controller_get_devdata(host);
	init_completion(&spi->done);

	spi->regs = devm_platform_get_and_ioremap_resource(pdev, 0, &res);
	if (IS_ERR(spi->regs))
		return PTR_ERR(spi->regs);
	spi->address = res->start;

	spi->clk = devm_clk_get_enabled(dev, "per");
	err = PTR_ERR_OR_ZERO(spi->clk) ?: PTR_ERR_OR_ZERO(devm_clk_get_enabled(dev, "ipg"));
	if (err)
		return dev_err_probe(dev, err, "no clock\n");

	irq = platform_get_irq(pdev, 0);
	err = irq < 0 ? irq : devm_request_irq(dev, irq, ecspi_interrupt, 0, dev_name(dev), spi);
	if (err)
		return err;

	err = ecspi_request_channel(dev, "rx", &host->dma_rx) ?:
		      ecspi_request_channel(dev, "tx", &host->dma_tx);
	if (err == -EPROBE_DEFER)
		return dev_err_probe(dev, err, "no DMA channel\n");

	host->dev.of_node = dev->of_node;
	host->can_dma = err ? NULL : ecspi_can_dma;
	host->prepare_message = ecspi_prepare;
	host->transfer_one = ecspi_transfer;
	host->flags = SPI_CONTROLLER_MUST_RX | SPI_CONTROLLER_MUST_TX;
	host->mode_bits = SPI_CPOL | SPI_CPHA;
	host->bits_per_word_mask = SPI_BPW_MASK(8);
	host->max_speed_hz = clk_get_rate(spi->clk);
	host->min_speed_hz = DIV_ROUND_UP(host->max_speed_hz, 16 << 15);
	host->use_gpio_descriptors = true;
	return devm_spi_register_controller(dev, host);
}

static const struct of_device_id ecspi_matches[] = { { .compatible = "fsl,imx6ul-ecspi" }, {} };
MODULE_DEVICE_TABLE(of, ecspi_matches);

static struct platform_driver ecspi_driver = {
	.probe = ecspi_probe,
	.driver = { .name = "ecspi", .of_match_table = ecspi_matches },
};
module_platform_driver(ecspi_driver);

MODULE_DESCRIPTION("i.MX ECSPI controller");
MODULE_LICENSE("GPL");
