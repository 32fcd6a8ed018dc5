// SPDX-License-Identifier: GPL-2.0-only
/* A bank of 32 i.MX GPIO lines, each of which can interrupt. */

#include <linux/clk.h>
#include <linux/gpio/driver.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>
#include <linux/spinlock.h>

#define DR	  0x00
#define GDIR	  0x04
#define PSR	  0x08
#define ICR(line) (0x0c + (line) / 16 * 4)
#define IMR	  0x14
#define ISR	  0x18
#define EDGE_SEL  0x1c /* Both edges, whatever ICR says. */

#define ICR_SHIFT(line) ((line) % 16 * 2)
#define LINES		32

struct imx_gpio {
	struct gpio_chip chip;
	void __iomem *regs;
	raw_spinlock_t lock;
	unsigned int parents[2]; /* One for each half of the lines. */
};

static void imx_gpio_update(struct gpio_chip *chip, unsigned int reg, u32 mask, u32 bits)
{
	struct imx_gpio *bank = gpiochip_get_data(chip);
	unsigned long flags;

	raw_spin_lock_irqsave(&bank->lock, flags);
	writel((readl(bank->regs + reg) & ~mask) | (bits & mask), bank->regs + reg);
	raw_spin_unlock_irqrestore(&bank->lock, flags);
}

static int imx_gpio_get_direction(struct gpio_chip *chip, unsigned int line)
{
	struct imx_gpio *bank = gpiochip_get_data(chip);

	return readl(bank->regs + GDIR) & BIT(line) ? GPIO_LINE_DIRECTION_OUT :
						      GPIO_LINE_DIRECTION_IN;
}

/* DR gives an output's latch and an input's pad. */
static int imx_gpio_get(struct gpio_chip *chip, unsigned int line)
{
	struct imx_gpio *bank = gpiochip_get_data(chip);

	return !!(readl(bank->regs + DR) & BIT(line));
}

static void imx_gpio_set(struct gpio_chip *chip, unsigned int line, int level)
{
	imx_gpio_update(chip, DR, BIT(line), level ? ~0U : 0);
}

static int imx_gpio_direction_input(struct gpio_chip *chip, unsigned int line)
{
	imx_gpio_update(chip, GDIR, BIT(line), 0);
	return 0;
}

static int imx_gpio_direction_output(struct gpio_chip *chip, unsigned int line, int level)
{
	imx_gpio_set(chip, line, level);
	imx_gpio_update(chip, GDIR, BIT(line), ~0U);
	return 0;
}

static void imx_gpio_ack(struct irq_data *data)
{
	struct imx_gpio *bank = gpiochip_get_data(irq_data_get_irq_chip_data(data));

	writel(BIT(irqd_to_hwirq(data)), bank->regs + ISR);
}

static void imx_gpio_mask(struct irq_data *data)
{
	struct gpio_chip *chip = irq_data_get_irq_chip_data(data);

	imx_gpio_update(chip, IMR, BIT(irqd_to_hwirq(data)), 0);
	gpiochip_disable_irq(chip, irqd_to_hwirq(data));
}

static void imx_gpio_unmask(struct irq_data *data)
{
	struct gpio_chip *chip = irq_data_get_irq_chip_data(data);

	gpiochip_enable_irq(chip, irqd_to_hwirq(data));
	imx_gpio_update(chip, IMR, BIT(irqd_to_hwirq(data)), ~0U);
}

static int imx_gpio_set_type(struct irq_data *data, unsigned int type)
{
	static const u8 conditions[IRQ_TYPE_SENSE_MASK + 1] = { [IRQ_TYPE_LEVEL_LOW] = 0,
								[IRQ_TYPE_LEVEL_HIGH] = 1,
								[IRQ_TYPE_EDGE_RISING] = 2,
								[IRQ_TYPE_EDGE_FALLING] = 3 };
	struct gpio_chip *chip = irq_data_get_irq_chip_data(data);
	unsigned int line = irqd_to_hwirq(data);

	imx_gpio_update(chip, ICR(line), 3U << ICR_SHIFT(line),
			(u32)conditions[type] << ICR_SHIFT(line));
	imx_gpio_update(chip, EDGE_SEL, BIT(line), type == IRQ_TYPE_EDGE_BOTH ? ~0U : 0);
	/* What the old condition latched means nothing now. */
	imx_gpio_ack(data);
	return 0;
}

static int imx_gpio_set_wake(struct irq_data *data, unsigned int on)
{
	struct imx_gpio *bank = gpiochip_get_data(irq_data_get_irq_chip_data(data));

	return irq_set_irq_wake(bank->parents[irqd_to_hwirq(data) / 16], on);
}

static const struct irq_chip imx_gpio_irq_chip = {
	.name = "imx_gpio",
	.irq_ack = imx_gpio_ack,
	.irq_mask = imx_gpio_mask,
	.irq_unmask = imx_gpio_unmask,
	.irq_set_type = imx_gpio_set_type,
	.irq_set_wake = imx_gpio_set_wake,
	.flags = IRQCHIP_IMMUTABLE,
	GPIOCHIP_IRQ_RESOURCE_HELPERS,
};

static void imx_gpio_interrupt(struct irq_desc *desc)
{
	struct gpio_chip *chip = irq_desc_get_handler_data(desc);
	struct imx_gpio *bank = gpiochip_get_data(chip);
	unsigned long pending;
	unsigned int line;

	chained_irq_enter(irq_desc_get_chip(desc), desc);
	pending = readl(bank->regs + ISR) & readl(bank->regs + IMR);
	for_each_set_bit(line, &pending, LINES)
		generic_handle_domain_irq(chip->irq.domain, line);
	chained_irq_exit(irq_desc_get_chip(desc), desc);
}

static const struct gpio_chip imx_gpio_template = {
	.owner = THIS_MODULE,
	.request = gpiochip_generic_request,
	.free = gpiochip_generic_free,
	.get_direction = imx_gpio_get_direction,
	.direction_input = imx_gpio_direction_input,
	.direction_output = imx_gpio_direction_output,
	.get = imx_gpio_get,
	.set = imx_gpio_set,
	.ngpio = LINES,
	.irq = { .handler = handle_level_irq,
		 .parent_handler = imx_gpio_interrupt,
		 .num_parents = 2 },
};

static int imx_gpio_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	int number = of_alias_get_id(dev->of_node, "gpio");
	struct imx_gpio *bank;
	struct clk *clk;
	int half, irq;

	bank = devm_kzalloc(dev, sizeof(*bank), GFP_KERNEL);
	if (!bank)
		return -ENOMEM;
	raw_spin_lock_init(&bank->lock);

	bank->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(bank->regs))
		return PTR_ERR(bank->regs);

	clk = devm_clk_get_optional_enabled(dev, NULL);
	if (IS_ERR(clk))
		return dev_err_probe(dev, PTR_ERR(clk), "no clock\n");

	for (half = 0; half < 2; half++) {
		irq = platform_get_irq(pdev, half);
		if (irq < 0)
			return irq;
		bank->parents[half] = irq;
	}
	writel(0, bank->regs + IMR);

	bank->chip = imx_gpio_template;
	bank->chip.parent = dev;
	bank->chip.label = dev_name(dev);
	bank->chip.base = number < 0 ? -1 : number * LINES;
	bank->chip.irq.parents = bank->parents;
	gpio_irq_chip_set_chip(&bank->chip.irq, &imx_gpio_irq_chip);
	return devm_gpiochip_add_data(dev, &bank->chip, bank);
}

static const struct of_device_id imx_gpio_matches[] = { { .compatible = "fsl,imx35-gpio" }, {} };
MODULE_DEVICE_TABLE(of, imx_gpio_matches);

static struct platform_driver imx_gpio_driver = {
	.probe = imx_gpio_probe,
	.driver = { .name = "imx_gpio", .of_match_table = imx_gpio_matches },
};
module_platform_driver(imx_gpio_driver);

MODULE_DESCRIPTION("i.MX GPIO bank");
MODULE_LICENSE("GPL");
