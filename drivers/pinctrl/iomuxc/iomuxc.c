// SPDX-License-Identifier: GPL-2.0-only
/*
 * The i.MX6UL's pad multiplexer. Each child node is a group of pins whose "fsl,pins" says all that
 * there is to say about them, so one function serves every group.
 */

#include <linux/io.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/pinctrl/machine.h>
#include <linux/pinctrl/pinctrl.h>
#include <linux/pinctrl/pinmux.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#define IOMUXC_FUNCTION "configured"
#define IOMUXC_PINS	129

/* Flags among a pin's pad settings, and the bit of the mux register that the second stands for. */
#define IOMUXC_PAD_UNTOUCHED   BIT(31)
#define IOMUXC_PAD_FORCE_INPUT BIT(30)
#define IOMUXC_MUX_SION	       BIT(4)

/* An entry of "fsl,pins". A register offset of 0 means that the pin has no such register. */
struct iomuxc_pin {
	__be32 mux_reg, pad_reg, input_reg;
	__be32 mux, input, pad;
};

struct iomuxc {
	struct device_node *node;
	void __iomem *regs;
	const char **groups;
	unsigned int group_count;
};

static int iomuxc_group_count(struct pinctrl_dev *pctl)
{
	struct iomuxc *iomuxc = pinctrl_dev_get_drvdata(pctl);

	return iomuxc->group_count;
}

static const char *iomuxc_group_name(struct pinctrl_dev *pctl, unsigned int group)
{
	struct iomuxc *iomuxc = pinctrl_dev_get_drvdata(pctl);

	return iomuxc->groups[group];
}

static int iomuxc_node_to_map(struct pinctrl_dev *pctl, struct device_node *node,
			      struct pinctrl_map **maps, unsigned int *count)
{
	struct pinctrl_map *map = kzalloc(sizeof(*map), GFP_KERNEL);

	if (!map)
		return -ENOMEM;

	map->type = PIN_MAP_TYPE_MUX_GROUP;
	map->data.mux.function = IOMUXC_FUNCTION;
	map->data.mux.group = node->name;
	*maps = map;
	*count = 1;
	return 0;
}

static void iomuxc_free_map(struct pinctrl_dev *pctl, struct pinctrl_map *maps, unsigned int count)
{
	kfree(maps);
}

static const struct pinctrl_ops iomuxc_group_ops = {
	.get_groups_count = iomuxc_group_count,
	.get_group_name = iomuxc_group_name,
	.dt_node_to_map = iomuxc_node_to_map,
	.dt_free_map = iomuxc_free_map,
};

static int iomuxc_function_count(struct pinctrl_dev *pctl)
{
	return 1;
}

static const char *iomuxc_function_name(struct pinctrl_dev *pctl, unsigned int function)
{
	return IOMUXC_FUNCTION;
}

static int iomuxc_function_groups(struct pinctrl_dev *pctl, unsigned int function,
				  const char *const **groups, unsigned int *count)
{
	struct iomuxc *iomuxc = pinctrl_dev_get_drvdata(pctl);

	*groups = iomuxc->groups;
	*count = iomuxc->group_count;
	return 0;
}

static void iomuxc_write(struct iomuxc *iomuxc, __be32 reg, u32 value)
{
	if (reg)
		writel(value, iomuxc->regs + be32_to_cpu(reg));
}

static void iomuxc_set_pin(struct iomuxc *iomuxc, const struct iomuxc_pin *pin)
{
	u32 pad = be32_to_cpu(pin->pad);
	u32 sion = pad & IOMUXC_PAD_FORCE_INPUT ? IOMUXC_MUX_SION : 0;

	iomuxc_write(iomuxc, pin->mux_reg, be32_to_cpu(pin->mux) | sion);
	iomuxc_write(iomuxc, pin->input_reg, be32_to_cpu(pin->input));
	if (!(pad & IOMUXC_PAD_UNTOUCHED))
		iomuxc_write(iomuxc, pin->pad_reg, pad & ~IOMUXC_PAD_FORCE_INPUT);
}

static int iomuxc_set_mux(struct pinctrl_dev *pctl, unsigned int function, unsigned int group)
{
	struct iomuxc *iomuxc = pinctrl_dev_get_drvdata(pctl);
	const struct iomuxc_pin *pins;
	struct device_node *node;
	int size = 0;

	node = of_get_child_by_name(iomuxc->node, iomuxc->groups[group]);
	pins = of_get_property(node, "fsl,pins", &size);
	for (; size >= (int)sizeof(*pins); size -= sizeof(*pins))
		iomuxc_set_pin(iomuxc, pins++);
	of_node_put(node);

	return pins && !size ? 0 : -EINVAL;
}

static const struct pinmux_ops iomuxc_mux_ops = {
	.get_functions_count = iomuxc_function_count,
	.get_function_name = iomuxc_function_name,
	.get_function_groups = iomuxc_function_groups,
	.set_mux = iomuxc_set_mux,
};

/* The binding numbers a pin by the place of its mux register. */
static struct pinctrl_pin_desc iomuxc_pins[IOMUXC_PINS];

static struct pinctrl_desc iomuxc_desc = {
	.name = "iomuxc",
	.pins = iomuxc_pins,
	.npins = IOMUXC_PINS,
	.pctlops = &iomuxc_group_ops,
	.pmxops = &iomuxc_mux_ops,
	.owner = THIS_MODULE,
};

static int iomuxc_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct device_node *group;
	struct iomuxc *iomuxc;
	unsigned int pin;

	for (pin = 0; pin < IOMUXC_PINS; pin++)
		iomuxc_pins[pin].number = pin;

	iomuxc = devm_kzalloc(dev, sizeof(*iomuxc), GFP_KERNEL);
	if (!iomuxc)
		return -ENOMEM;

	iomuxc->node = dev->of_node;
	iomuxc->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(iomuxc->regs))
		return PTR_ERR(iomuxc->regs);

	iomuxc->groups = devm_kcalloc(dev, of_get_child_count(dev->of_node),
				      sizeof(*iomuxc->groups), GFP_KERNEL);
	if (!iomuxc->groups)
		return -ENOMEM;

	for_each_child_of_node(dev->of_node, group)
		iomuxc->groups[iomuxc->group_count++] = group->name;

	return PTR_ERR_OR_ZERO(devm_pinctrl_register(dev, &iomuxc_desc, iomuxc));
}

static const struct of_device_id iomuxc_of_match[] = {
	{ .compatible = "fsl,imx6ul-iomuxc" },
	{},
};
MODULE_DEVICE_TABLE(of, iomuxc_of_match);

static struct platform_driver iomuxc_driver = {
	.driver = {
		.name = "iomuxc",
		.of_match_table = iomuxc_of_match,
		.suppress_bind_attrs = true,
	},
	.probe = iomuxc_probe,
};
module_platform_driver(iomuxc_driver);

MODULE_DESCRIPTION("i.MX6UL pad multiplexer");
MODULE_LICENSE("GPL");
