// SPDX-License-Identifier: GPL-2.0-only
/* LEDs on GPIO lines: one for each child of the node. */

#include <linux/gpio/consumer.h>
#include <linux/leds.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/property.h>

struct pin_led {
	struct led_classdev led;
	struct gpio_desc *line;
};

static int pin_led_set(struct led_classdev *led, enum led_brightness brightness)
{
	gpiod_set_value_cansleep(container_of(led, struct pin_led, led)->line,
				 brightness != LED_OFF);
	return 0;
}

static int pin_led_add(struct device *dev, struct fwnode_handle *node)
{
	enum led_default_state state = led_init_default_state_get(node);
	struct led_init_data naming = { .fwnode = node };
	struct pin_led *pin;
	int lit, err;

	pin = devm_kzalloc(dev, sizeof(*pin), GFP_KERNEL);
	if (!pin)
		return -ENOMEM;

	pin->line = devm_fwnode_gpiod_get(dev, node, NULL, GPIOD_ASIS, fwnode_get_name(node));
	if (IS_ERR(pin->line))
		return dev_err_probe(dev, PTR_ERR(pin->line), "no line for %s\n",
				     fwnode_get_name(node));

	lit = state == LEDS_DEFSTATE_KEEP ? gpiod_get_value_cansleep(pin->line) :
					    state == LEDS_DEFSTATE_ON;
	err = lit < 0 ? lit : gpiod_direction_output(pin->line, lit);
	if (err)
		return err;

	pin->led.brightness = lit;
	pin->led.max_brightness = 1;
	pin->led.flags = LED_CORE_SUSPENDRESUME;
	pin->led.brightness_set_blocking = pin_led_set;
	return devm_led_classdev_register_ext(dev, &pin->led, &naming);
}

static int pin_leds_probe(struct platform_device *pdev)
{
	device_for_each_child_node_scoped(&pdev->dev, node)
	{
		int err = pin_led_add(&pdev->dev, node);

		if (err)
			return err;
	}
	return 0;
}

static const struct of_device_id pin_leds_matches[] = { { .compatible = "gpio-leds" }, {} };
MODULE_DEVICE_TABLE(of, pin_leds_matches);

static struct platform_driver pin_leds_driver = {
	.probe = pin_leds_probe,
	.driver = { .name = "pin_leds", .of_match_table = pin_leds_matches },
};
module_platform_driver(pin_leds_driver);

MODULE_DESCRIPTION("LEDs on GPIO lines");
MODULE_LICENSE("GPL");
