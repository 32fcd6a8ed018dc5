// SPDX-License-Identifier: GPL-2.0-only
/* The i.MX SD host controller and the high-capacity card in its slot, as one block driver. */
#include <linux/blkdev.h>
#include <linux/clk.h>
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/iopoll.h>
#include <linux/major.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#define DS_ADDR			0x00
#define BLK_ATT			0x04
#define CMD_ARG			0x08
#define CMD_XFR_TYP		0x0c
#define RESPONSE_LONG		(1 << 16)
#define RESPONSE_SHORT		(2 << 16)
#define HAS_DATA		BIT(21)
#define CMD_RSP0		0x10
#define CMD_RSP1		0x14
#define PRES_STATE		0x24
#define CARD_INSERTED		BIT(16)
#define PROT_CTRL		0x28
#define FOUR_BITS_LITTLE_ENDIAN 0x22
#define SYS_CTRL		0x2c
#define CLOCK_400_KHZ		0x000e10ff /* 198 MHz / 32 / 16, and a long data timeout. */
#define CLOCK_25_MHZ		0x000e040f
#define RESET_ALL		BIT(24)
#define RESET_LINES		(BIT(25) | BIT(26))
#define INT_STATUS		0x30
#define COMMAND_DONE		BIT(0)
#define TRANSFER_DONE		BIT(1)
#define ERRORS			0x117f0000
#define INT_STATUS_EN		0x34
#define INT_SIGNAL_EN		0x38
#define MIX_CTRL		0x48
#define COUNTED_DMA		0x27 /* Many blocks, and then an automatic CMD12. */
#define READING			BIT(4)

#define COMMAND(index, kind) ((index) << 24 | (kind))
#define GO_IDLE		     COMMAND(0, 0)
#define SEND_CID	     COMMAND(2, RESPONSE_LONG)
#define SEND_ADDRESS	     COMMAND(3, RESPONSE_SHORT)
#define SET_BUS_WIDTH	     COMMAND(6, RESPONSE_SHORT)
#define SELECT		     COMMAND(7, RESPONSE_SHORT)
#define SEND_CONDITIONS	     COMMAND(8, RESPONSE_SHORT)
#define SEND_CSD	     COMMAND(9, RESPONSE_LONG)
#define READ_BLOCKS	     COMMAND(18, RESPONSE_SHORT | HAS_DATA)
#define WRITE_BLOCKS	     COMMAND(25, RESPONSE_SHORT | HAS_DATA)
#define POWER_UP	     COMMAND(41, RESPONSE_SHORT)
#define APPLICATION	     COMMAND(55, RESPONSE_SHORT)

#define OCR_3V3		  0x00300000
#define OCR_HIGH_CAPACITY BIT(30)
#define OCR_READY	  BIT(31)

struct usdhc {
	struct device *dev;
	void __iomem *base;
	struct gendisk *disk;
	struct mutex lock; /* One command at a time. */
	struct completion done;
	u32 events;
};

static irqreturn_t usdhc_interrupt(int irq, void *data)
{
	struct usdhc *host = data;
	u32 events = readl(host->base + INT_STATUS);

	if (!events)
		return IRQ_NONE;
	writel(events, host->base + INT_STATUS);
	host->events = events;
	complete(&host->done);
	return IRQ_HANDLED;
}

static int usdhc_reset(struct usdhc *host, u32 what)
{
	u32 control = readl(host->base + SYS_CTRL);

	writel(control | what, host->base + SYS_CTRL);
	return readl_poll_timeout(host->base + SYS_CTRL, control, !(control & what), 10, 10000);
}

static int usdhc_command(struct usdhc *host, u32 command, u32 argument)
{
	reinit_completion(&host->done);
	writel(ERRORS | (command & HAS_DATA ? TRANSFER_DONE : COMMAND_DONE),
	       host->base + INT_SIGNAL_EN);
	writel(argument, host->base + CMD_ARG);
	writel(command, host->base + CMD_XFR_TYP);
	if (wait_for_completion_timeout(&host->done, HZ) && !(host->events & ERRORS))
		return 0;
	/* The DMA must have stopped before its buffer is given back. */
	usdhc_reset(host, RESET_LINES);
	return -EIO;
}

static int usdhc_power_up_card(struct usdhc *host)
{
	int tries;

	if (usdhc_command(host, GO_IDLE, 0) || usdhc_command(host, SEND_CONDITIONS, 0x1aa))
		return -EIO;
	for (tries = 0; tries < 100; tries++) {
		u32 ocr;

		if (usdhc_command(host, APPLICATION, 0) ||
		    usdhc_command(host, POWER_UP, OCR_HIGH_CAPACITY | OCR_3V3))
			return -EIO;
		ocr = readl(host->base + CMD_RSP0);
		if (ocr & OCR_READY)
			return ocr & OCR_HIGH_CAPACITY ? 0 : -EOPNOTSUPP;
		msleep(10);
	}
	return -ETIMEDOUT;
}

static int usdhc_start_card(struct usdhc *host, sector_t *sectors)
{
	int error = usdhc_power_up_card(host);
	u32 address;

	if (error)
		return error;
	if (usdhc_command(host, SEND_CID, 0) || usdhc_command(host, SEND_ADDRESS, 0))
		return -EIO;
	address = readl(host->base + CMD_RSP0) & 0xffff0000;
	if (usdhc_command(host, SEND_CSD, address))
		return -EIO;
	/* C_SIZE is bits 69 to 48 of the CSD, whose lowest byte the controller drops. */
	*sectors = ((sector_t)(readl(host->base + CMD_RSP1) >> 8 & 0x3fffff) + 1) * 1024;
	if (usdhc_command(host, SELECT, address) || usdhc_command(host, APPLICATION, address) ||
	    usdhc_command(host, SET_BUS_WIDTH, 2))
		return -EIO;
	writel(FOUR_BITS_LITTLE_ENDIAN, host->base + PROT_CTRL);
	writel(CLOCK_25_MHZ, host->base + SYS_CTRL);
	return 0;
}

static int usdhc_transfer(struct usdhc *host, const struct bio_vec *piece, sector_t sector,
			  bool writing)
{
	enum dma_data_direction direction = writing ? DMA_TO_DEVICE : DMA_FROM_DEVICE;
	dma_addr_t buffer =
		dma_map_page(host->dev, piece->bv_page, piece->bv_offset, piece->bv_len, direction);
	int error;

	if (dma_mapping_error(host->dev, buffer))
		return -ENOMEM;
	mutex_lock(&host->lock);
	writel(buffer, host->base + DS_ADDR);
	writel(piece->bv_len >> SECTOR_SHIFT << 16 | SECTOR_SIZE, host->base + BLK_ATT);
	writel(COUNTED_DMA | (writing ? 0 : READING), host->base + MIX_CTRL);
	error = usdhc_command(host, writing ? WRITE_BLOCKS : READ_BLOCKS, sector);
	mutex_unlock(&host->lock);
	dma_unmap_page(host->dev, buffer, piece->bv_len, direction);
	return error;
}

static void usdhc_submit_bio(struct bio *bio)
{
	struct usdhc *host = bio->bi_bdev->bd_disk->private_data;
	struct bvec_iter at;
	struct bio_vec piece;

	bio_for_each_segment(piece, bio, at)
	{
		if (usdhc_transfer(host, &piece, at.bi_sector, op_is_write(bio->bi_opf))) {
			bio_io_error(bio);
			return;
		}
	}
	bio_endio(bio);
}

static const struct block_device_operations usdhc_disk_ops = {
	.owner = THIS_MODULE,
	.submit_bio = usdhc_submit_bio,
};

static int usdhc_add_disk(struct usdhc *host, sector_t sectors)
{
	struct gendisk *disk = blk_alloc_disk(NULL, NUMA_NO_NODE);
	int error;

	if (IS_ERR(disk))
		return PTR_ERR(disk);
	disk->major = MMC_BLOCK_MAJOR;
	disk->minors = 8;
	disk->fops = &usdhc_disk_ops;
	disk->private_data = host;
	strscpy(disk->disk_name, "mmcblk0", DISK_NAME_LEN);
	set_capacity(disk, sectors);
	error = device_add_disk(host->dev, disk, NULL);
	if (error)
		put_disk(disk);
	else
		host->disk = disk;
	return error;
}

static int usdhc_probe(struct platform_device *pdev)
{
	struct usdhc *host = devm_kzalloc(&pdev->dev, sizeof(*host), GFP_KERNEL);
	struct clk *clock;
	sector_t sectors;
	int error, irq;

	if (!host)
		return -ENOMEM;
	host->dev = &pdev->dev;
	mutex_init(&host->lock);
	init_completion(&host->done);
	platform_set_drvdata(pdev, host);

	/* One gate serves all three of its clocks. */
	clock = devm_clk_get_enabled(host->dev, "ipg");
	if (IS_ERR(clock))
		return PTR_ERR(clock);
	host->base = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(host->base))
		return PTR_ERR(host->base);
	irq = platform_get_irq(pdev, 0);
	if (irq < 0)
		return irq;
	error = usdhc_reset(host, RESET_ALL);
	if (!error)
		error = devm_request_irq(host->dev, irq, usdhc_interrupt, 0, "mmc0", host);
	if (error)
		return error;
	if (!(readl(host->base + PRES_STATE) & CARD_INSERTED))
		return -ENODEV;

	writel(CLOCK_400_KHZ, host->base + SYS_CTRL);
	writel(ERRORS | TRANSFER_DONE | COMMAND_DONE, host->base + INT_STATUS_EN);
	error = usdhc_start_card(host, &sectors);
	return error ? error : usdhc_add_disk(host, sectors);
}

static void usdhc_remove(struct platform_device *pdev)
{
	struct usdhc *host = platform_get_drvdata(pdev);

	del_gendisk(host->disk);
	put_disk(host->disk);
}

static const struct of_device_id usdhc_ids[] = { { .compatible = "fsl,imx6ul-usdhc" }, {} };
MODULE_DEVICE_TABLE(of, usdhc_ids);

static struct platform_driver usdhc_driver = {
	.probe = usdhc_probe,
	.remove = usdhc_remove,
	.driver = { .name = "usdhc", .of_match_table = usdhc_ids },
};
module_platform_driver(usdhc_driver);

MODULE_DESCRIPTION("i.MX uSDHC and its SD card");
MODULE_LICENSE("GPL");
