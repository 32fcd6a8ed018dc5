// SPDX-License-Identifier: GPL-2.0-only
/* The i.MX I2C controller as the only master on its bus, with an interrupt for each byte. */

#include <linux/clk.h>
#include <linux/completion.h>
#include <linux/i2c.h>
#include <linux/interrupt.h>
#include <linux/iopoll.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/property.h>

#define IFDR 0x04
#define I2CR 0x08
#define I2SR 0x0c
#define I2DR 0x10

#define I2CR_RESTART  BIT(2)
#define I2CR_NO_ACK   BIT(3)
#define I2CR_TRANSMIT BIT(4)
#define I2CR_MASTER   BIT(5)		/* Setting it sends a start, and clearing it a stop. */
#define I2CR_ENABLE   (BIT(6) | BIT(7)) /* The interrupt, and the block. */

#define I2SR_NO_ACK  BIT(0)
#define I2SR_PENDING BIT(1)
#define I2SR_BUSY    BIT(5)

#define BUS_TIMEOUT_US 10000

/* From 0x20 up, IFDR's dividers rise with its value. */
#define IFDR_FIRST 0x20
static const u16 dividers[] = { 22,  24,  26,  28,  32,	 36,   40,   44,   48,	 56,  64,
				72,  80,  96,  112, 128, 160,  192,  224,  256,	 320, 384,
				448, 512, 640, 768, 896, 1024, 1280, 1536, 1792, 2048 };

struct imx_i2c {
	struct i2c_adapter adapter;
	void __iomem *regs;
	struct completion byte_done;
};

static irqreturn_t imx_i2c_interrupt(int irq, void *data)
{
	struct imx_i2c *bus = data;

	if (!(readw(bus->regs + I2SR) & I2SR_PENDING))
		return IRQ_NONE;
	writew(0, bus->regs + I2SR);
	complete(&bus->byte_done);
	return IRQ_HANDLED;
}

static void imx_i2c_control(struct imx_i2c *bus, u16 bits)
{
	writew(I2CR_ENABLE | bits, bus->regs + I2CR);
}

static int imx_i2c_wait_for_bus(struct imx_i2c *bus, u16 busy)
{
	u16 status;

	return readw_poll_timeout(bus->regs + I2SR, status, (status & I2SR_BUSY) == busy, 10,
				  BUS_TIMEOUT_US);
}

static int imx_i2c_wait_for_byte(struct imx_i2c *bus)
{
	return wait_for_completion_timeout(&bus->byte_done, bus->adapter.timeout) ? 0 : -ETIMEDOUT;
}

static int imx_i2c_send(struct imx_i2c *bus, u8 byte, int if_refused)
{
	writew(byte, bus->regs + I2DR);
	return imx_i2c_wait_for_byte(bus) ?: readw(bus->regs + I2SR) & I2SR_NO_ACK ? if_refused : 0;
}

/* Each read of I2DR gives one byte and fetches the next, so the first only starts things off. */
static int imx_i2c_receive(struct imx_i2c *bus, struct i2c_msg *msg)
{
	int i, err;

	for (i = 0; i <= msg->len; i++) {
		int left = msg->len - i;
		u8 byte;

		/* The last byte gets no acknowledgement, and in transmit mode nothing is fetched.
		 */
		imx_i2c_control(bus, I2CR_MASTER | (left == 1 ? I2CR_NO_ACK : 0) |
					     (left ? 0 : I2CR_TRANSMIT));
		byte = readw(bus->regs + I2DR);
		if (i)
			msg->buf[i - 1] = byte;
		err = left ? imx_i2c_wait_for_byte(bus) : 0;
		if (err)
			return err;
	}
	return 0;
}

static int imx_i2c_message(struct imx_i2c *bus, struct i2c_msg *msg, bool first)
{
	int i, err;

	if (msg->flags & (I2C_M_TEN | I2C_M_RECV_LEN))
		return -EOPNOTSUPP;

	imx_i2c_control(bus, I2CR_MASTER | I2CR_TRANSMIT | (first ? 0 : I2CR_RESTART));
	err = imx_i2c_wait_for_bus(bus, I2SR_BUSY) ?:
		      imx_i2c_send(bus, i2c_8bit_addr_from_msg(msg), -ENXIO);
	if (msg->flags & I2C_M_RD)
		return err ?: imx_i2c_receive(bus, msg);
	for (i = 0; i < msg->len && !err; i++)
		err = imx_i2c_send(bus, msg->buf[i], -EIO);
	return err;
}

static int imx_i2c_transfer(struct i2c_adapter *adapter, struct i2c_msg *msgs, int count)
{
	struct imx_i2c *bus = container_of(adapter, struct imx_i2c, adapter);
	int i, err = imx_i2c_wait_for_bus(bus, 0);

	reinit_completion(&bus->byte_done);
	for (i = 0; i < count && !err; i++)
		err = imx_i2c_message(bus, &msgs[i], i == 0);
	imx_i2c_control(bus, 0);
	return err ?: count;
}

static u32 imx_i2c_functionality(struct i2c_adapter *adapter)
{
	return I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
}

static const struct i2c_algorithm imx_i2c_algorithm = {
	.xfer = imx_i2c_transfer,
	.functionality = imx_i2c_functionality,
};

/* The fastest setting that is no faster than the bus allows. */
static u16 imx_i2c_divider(struct device *dev, struct clk *clk)
{
	u32 hertz = I2C_MAX_STANDARD_MODE_FREQ;
	unsigned int i = 0;

	device_property_read_u32(dev, "clock-frequency", &hertz);
	while (i < ARRAY_SIZE(dividers) - 1 && clk_get_rate(clk) / dividers[i] > hertz)
		i++;
	return IFDR_FIRST + i;
}

static int imx_i2c_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct imx_i2c *bus;
	struct clk *clk;
	int irq, err;

	bus = devm_kzalloc(dev, sizeof(*bus), GFP_KERNEL);
	if (!bus)
		return -ENOMEM;
	init_completion(&bus->byte_done);

	bus->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(bus->regs))
		return PTR_ERR(bus->regs);

	clk = devm_clk_get_enabled(dev, NULL);
	if (IS_ERR(clk))
		return dev_err_probe(dev, PTR_ERR(clk), "no clock\n");

	irq = platform_get_irq(pdev, 0);
	err = irq < 0 ? irq : devm_request_irq(dev, irq, imx_i2c_interrupt, 0, dev_name(dev), bus);
	if (err)
		return err;

	writew(imx_i2c_divider(dev, clk), bus->regs + IFDR);
	imx_i2c_control(bus, 0);

	bus->adapter.owner = THIS_MODULE;
	bus->adapter.algo = &imx_i2c_algorithm;
	bus->adapter.dev.parent = dev;
	bus->adapter.dev.of_node = dev->of_node;
	strscpy(bus->adapter.name, dev_name(dev));
	return devm_i2c_add_adapter(dev, &bus->adapter);
}

static const struct of_device_id imx_i2c_matches[] = { { .compatible = "fsl,imx21-i2c" }, {} };
MODULE_DEVICE_TABLE(of, imx_i2c_matches);

static struct platform_driver imx_i2c_driver = {
	.probe = imx_i2c_probe,
	.driver = { .name = "imx_i2c", .of_match_table = imx_i2c_matches },
};
module_platform_driver(imx_i2c_driver);

MODULE_DESCRIPTION("i.MX I2C controller");
MODULE_LICENSE("GPL");
