// SPDX-License-Identifier: GPL-2.0-only
/* A power rail that has one voltage and may have a GPIO line for a switch. */

#include <linux/gpio/consumer.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>
#include <linux/regulator/driver.h>
#include <linux/regulator/machine.h>
#include <linux/regulator/of_regulator.h>

static const struct regulator_ops fixed_supply_ops;

static int fixed_supply_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct regulator_config config = { .dev = dev, .of_node = dev->of_node };
	struct regulator_desc *desc;

	desc = devm_kzalloc(dev, sizeof(*desc), GFP_KERNEL);
	if (!desc)
		return -ENOMEM;

	config.init_data = of_get_regulator_init_data(dev, dev->of_node, desc);
	if (!config.init_data)
		return -ENOMEM;

	desc->name = config.init_data->constraints.name ?: dev_name(dev);
	desc->ops = &fixed_supply_ops;
	desc->type = REGULATOR_VOLTAGE;
	desc->owner = THIS_MODULE;
	desc->n_voltages = 1;
	desc->fixed_uV = config.init_data->constraints.min_uV;
	of_property_read_u32(dev->of_node, "startup-delay-us", &desc->enable_time);

	config.ena_gpiod = gpiod_get_optional(
		dev, NULL, config.init_data->constraints.boot_on ? GPIOD_OUT_HIGH : GPIOD_OUT_LOW);
	if (IS_ERR(config.ena_gpiod))
		return dev_err_probe(dev, PTR_ERR(config.ena_gpiod), "no line for its switch\n");

	return PTR_ERR_OR_ZERO(devm_regulator_register(dev, desc, &config));
}

static const struct of_device_id fixed_supply_of_match[] = {
	{ .compatible = "regulator-fixed" },
	{},
};
MODULE_DEVICE_TABLE(of, fixed_supply_of_match);

static struct platform_driver fixed_supply_driver = {
	.driver = {
		.name = "fixed-supply",
		.of_match_table = fixed_supply_of_match,
	},
	.probe = fixed_supply_probe,
};
module_platform_driver(fixed_supply_driver);

MODULE_DESCRIPTION("Fixed power rail");
MODULE_LICENSE("GPL");
