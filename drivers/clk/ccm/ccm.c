// SPDX-License-Identifier: GPL-2.0-only
/* The i.MX6UL's clock gates. The rates above them are taken to be those that a boot loader sets. */

#include <dt-bindings/clock/imx6ul-clock.h>
#include <linux/clk-provider.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#define CCM_CCGR(n)	  (0x68 + 4 * (n))
#define CCM_CCGR_COUNT	  7
#define CCM_GATES_IN_CCGR 16

struct ccm_rate {
	unsigned int id;
	const char *name;
	unsigned int mult, div; /* Of the 24 MHz crystal. */
};

struct ccm_gate_info {
	unsigned int id;
	const char *name;
	const char *parent;
	unsigned int ccgr, field;
	unsigned long flags;
};

static const struct ccm_rate ccm_rates[] = {
	{ IMX6UL_CLK_OSC, "osc_24m", 1, 1 },
	{ IMX6UL_CLK_AHB, "ahb", 11, 2 },
	{ IMX6UL_CLK_IPG, "ipg", 11, 4 },
	{ IMX6UL_CLK_PERCLK, "perclk", 1, 1 },
	{ IMX6UL_CLK_ECSPI_PODF, "ecspi_podf", 5, 2 },
	{ IMX6UL_CLK_UART_PODF, "uart_podf", 10, 3 },
	{ IMX6UL_CLK_USDHC1_PODF, "usdhc1_podf", 33, 4 },
	{ IMX6UL_CLK_ENET_REF, "enet1_ref", 25, 12 },
	{ IMX6UL_CLK_ENET2_REF, "enet2_ref", 25, 12 },
	{ IMX6UL_CLK_ENET1_REF_SEL, "enet1_ref_sel", 25, 12 },
	{ IMX6UL_CLK_ENET2_REF_SEL, "enet2_ref_sel", 25, 12 },
	{ IMX6UL_CLK_ENET_PTP, "enet_ptp", 25, 24 },
};

static const struct ccm_gate_info ccm_gates[] = {
	/* The system timer is running before this driver is. */
	{ IMX6UL_CLK_GPT1_BUS, "gpt1_bus", "perclk", 1, 10, CLK_IS_CRITICAL },
	{ IMX6UL_CLK_GPT1_SERIAL, "gpt1_serial", "perclk", 1, 11, CLK_IS_CRITICAL },
	{ IMX6UL_CLK_GPIO1, "gpio1", "ipg", 1, 13 },
	{ IMX6UL_CLK_GPIO2, "gpio2", "ipg", 0, 15 },
	{ IMX6UL_CLK_GPIO3, "gpio3", "ipg", 2, 13 },
	{ IMX6UL_CLK_GPIO4, "gpio4", "ipg", 3, 6 },
	{ IMX6UL_CLK_GPIO5, "gpio5", "ipg", 1, 15 },
	{ IMX6UL_CLK_ECSPI1, "ecspi1", "ecspi_podf", 1, 0 },
	{ IMX6UL_CLK_ECSPI2, "ecspi2", "ecspi_podf", 1, 1 },
	{ IMX6UL_CLK_WDOG1, "wdog1", "ipg", 3, 8 },
	{ IMX6UL_CLK_PWM1, "pwm1", "perclk", 4, 8 },
	{ IMX6UL_CLK_SDMA, "sdma", "ahb", 5, 3 },
	{ IMX6UL_CLK_I2C1, "i2c1", "perclk", 2, 3 },
	{ IMX6UL_CLK_I2C2, "i2c2", "perclk", 2, 4 },
	{ IMX6UL_CLK_ENET, "enet", "ipg", 3, 2 },
	{ IMX6UL_CLK_ENET_AHB, "enet_ahb", "ahb", 3, 2 },
	{ IMX6UL_CLK_UART1_IPG, "uart1_ipg", "ipg", 5, 12 },
	{ IMX6UL_CLK_UART1_SERIAL, "uart1_serial", "uart_podf", 5, 12 },
	{ IMX6UL_CLK_USDHC1, "usdhc1", "usdhc1_podf", 6, 1 },
};

/* A block's clocks often share one field, which must stay open while any of them is enabled. */
struct ccm_gate {
	struct clk_hw hw;
	void __iomem *reg;
	u32 mask;
	u8 *users;
};

struct ccm {
	struct ccm_gate gates[ARRAY_SIZE(ccm_gates)];
	u8 users[CCM_CCGR_COUNT][CCM_GATES_IN_CCGR];
};

#define to_ccm_gate(clock) container_of(clock, struct ccm_gate, hw)

/* The clock framework holds one lock over all of these, so they may share registers. */
static void ccm_gate_apply(struct clk_hw *hw)
{
	struct ccm_gate *gate = to_ccm_gate(hw);
	u32 others = readl(gate->reg) & ~gate->mask;

	writel(*gate->users ? others | gate->mask : others, gate->reg);
}

static int ccm_gate_enable(struct clk_hw *hw)
{
	++*to_ccm_gate(hw)->users;
	ccm_gate_apply(hw);
	return 0;
}

static void ccm_gate_disable(struct clk_hw *hw)
{
	--*to_ccm_gate(hw)->users;
	ccm_gate_apply(hw);
}

static int ccm_gate_is_enabled(struct clk_hw *hw)
{
	return !!(readl(to_ccm_gate(hw)->reg) & to_ccm_gate(hw)->mask);
}

static const struct clk_ops ccm_gate_ops = {
	.enable = ccm_gate_enable,
	.disable = ccm_gate_disable,
	.disable_unused = ccm_gate_apply,
	.is_enabled = ccm_gate_is_enabled,
};

static int ccm_add_rates(struct device *dev, struct clk_hw **clocks)
{
	const char *crystal = of_clk_get_parent_name(
		dev->of_node, of_property_match_string(dev->of_node, "clock-names", "osc"));
	const struct ccm_rate *rate;

	for (rate = ccm_rates; rate < ccm_rates + ARRAY_SIZE(ccm_rates); rate++) {
		clocks[rate->id] = devm_clk_hw_register_fixed_factor(dev, rate->name, crystal, 0,
								     rate->mult, rate->div);
		if (IS_ERR(clocks[rate->id]))
			return PTR_ERR(clocks[rate->id]);
	}
	return 0;
}

static int ccm_add_gates(struct device *dev, void __iomem *regs, struct clk_hw **clocks)
{
	struct ccm *ccm = devm_kzalloc(dev, sizeof(*ccm), GFP_KERNEL);
	unsigned int i;
	int err;

	if (!ccm)
		return -ENOMEM;

	for (i = 0; i < ARRAY_SIZE(ccm_gates); i++) {
		const struct ccm_gate_info *info = &ccm_gates[i];
		struct ccm_gate *gate = &ccm->gates[i];
		struct clk_init_data init = {
			.name = info->name,
			.ops = &ccm_gate_ops,
			.parent_names = &info->parent,
			.num_parents = 1,
			.flags = info->flags,
		};

		gate->hw.init = &init;
		gate->reg = regs + CCM_CCGR(info->ccgr);
		gate->mask = 3U << 2 * info->field;
		gate->users = &ccm->users[info->ccgr][info->field];
		err = devm_clk_hw_register(dev, &gate->hw);
		if (err)
			return err;
		clocks[info->id] = &gate->hw;
	}
	return 0;
}

static int ccm_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct clk_hw_onecell_data *table;
	void __iomem *regs;
	unsigned int id;

	regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(regs))
		return PTR_ERR(regs);

	table = devm_kzalloc(dev, struct_size(table, hws, IMX6UL_CLK_END), GFP_KERNEL);
	if (!table)
		return -ENOMEM;

	table->num = IMX6UL_CLK_END;
	for (id = 0; id < IMX6UL_CLK_END; id++)
		table->hws[id] = ERR_PTR(-ENOENT);

	return ccm_add_rates(dev, table->hws)		    ?:
		       ccm_add_gates(dev, regs, table->hws) ?:
		       devm_of_clk_add_hw_provider(dev, of_clk_hw_onecell_get, table);
}

static const struct of_device_id ccm_of_match[] = {
	{ .compatible = "fsl,imx6ul-ccm" },
	{},
};
MODULE_DEVICE_TABLE(of, ccm_of_match);

static struct platform_driver ccm_driver = {
	.driver = {
		.name = "ccm",
		.of_match_table = ccm_of_match,
		.suppress_bind_attrs = true,
	},
	.probe = ccm_probe,
};
module_platform_driver(ccm_driver);

MODULE_DESCRIPTION("i.MX6UL clock gates");
MODULE_LICENSE("GPL");
