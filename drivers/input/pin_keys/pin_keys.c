// SPDX-License-Identifier: GPL-2.0-only
/* Buttons on GPIO lines: one for each child of the node. A level counts once it has settled. */

#include <linux/devm-helpers.h>
#include <linux/gpio/consumer.h>
#include <linux/input.h>
#include <linux/interrupt.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/property.h>

struct pin_key {
	struct input_dev *input;
	struct gpio_desc *line;
	struct delayed_work settled;
	u32 code;
	u32 debounce_ms;
};

static void pin_key_report(struct work_struct *work)
{
	struct pin_key *key = container_of(work, struct pin_key, settled.work);

	input_report_key(key->input, key->code, gpiod_get_value_cansleep(key->line) > 0);
	input_sync(key->input);
}

static irqreturn_t pin_key_interrupt(int irq, void *data)
{
	struct pin_key *key = data;

	mod_delayed_work(system_wq, &key->settled, msecs_to_jiffies(key->debounce_ms));
	return IRQ_HANDLED;
}

static int pin_key_add(struct device *dev, struct input_dev *input, struct fwnode_handle *node)
{
	const char *name = fwnode_get_name(node);
	struct pin_key *key;
	int irq, err;

	key = devm_kzalloc(dev, sizeof(*key), GFP_KERNEL);
	if (!key)
		return -ENOMEM;

	key->input = input;
	key->debounce_ms = 5;
	fwnode_property_read_u32(node, "debounce-interval", &key->debounce_ms);
	if (fwnode_property_read_u32(node, "linux,code", &key->code) || key->code > KEY_MAX)
		return dev_err_probe(dev, -EINVAL, "%s needs a linux,code\n", name);
	input_set_capability(input, EV_KEY, key->code);

	key->line = devm_fwnode_gpiod_get(dev, node, NULL, GPIOD_IN, name);
	if (IS_ERR(key->line))
		return dev_err_probe(dev, PTR_ERR(key->line), "no line for %s\n", name);

	/* The interrupt comes after the work, so that it goes before it. */
	irq = gpiod_to_irq(key->line);
	err = irq < 0 ? irq : devm_delayed_work_autocancel(dev, &key->settled, pin_key_report);
	if (!err)
		err = devm_request_any_context_irq(dev, irq, pin_key_interrupt,
						   IRQF_TRIGGER_RISING | IRQF_TRIGGER_FALLING, name,
						   key);
	return min(err, 0);
}

static int pin_keys_probe(struct platform_device *pdev)
{
	struct input_dev *input = devm_input_allocate_device(&pdev->dev);

	if (!input)
		return -ENOMEM;

	input->name = pdev->name;
	input->id.bustype = BUS_HOST;
	device_for_each_child_node_scoped(&pdev->dev, node)
	{
		int err = pin_key_add(&pdev->dev, input, node);

		if (err)
			return err;
	}
	return input_register_device(input);
}

static const struct of_device_id pin_keys_matches[] = { { .compatible = "gpio-keys" }, {} };
MODULE_DEVICE_TABLE(of, pin_keys_matches);

static struct platform_driver pin_keys_driver = {
	.probe = pin_keys_probe,
	.driver = { .name = "pin_keys", .of_match_table = pin_keys_matches },
};
module_platform_driver(pin_keys_driver);

MODULE_DESCRIPTION("Buttons on GPIO lines");
MODULE_LICENSE("GPL");
