// SPDX-License-Identifier: GPL-2.0-only
/* A thermometer on I2C. Its reading is the file "millicelsius" in sysfs. */

#include <linux/i2c.h>
#include <linux/module.h>

#include "widget.h"

#define REG_ID		0x00
#define REG_CONTROL	0x01
#define REG_TEMPERATURE 0x02

#define ID_PART	       0x5a
#define CONTROL_ENABLE BIT(0)

int widget_measure(struct device *dev, int *millicelsius)
{
	int sixteenths = i2c_smbus_read_word_swapped(to_i2c_client(dev), REG_TEMPERATURE);

	if (sixteenths < 0)
		return sixteenths;
	*millicelsius = (s16)sixteenths * 1000 / 16;
	return 0;
}
EXPORT_SYMBOL_GPL(widget_measure);

static ssize_t millicelsius_show(struct device *dev, struct device_attribute *attr, char *text)
{
	int millicelsius;

	return widget_measure(dev, &millicelsius) ?: sysfs_emit(text, "%d\n", millicelsius);
}
static DEVICE_ATTR_RO(millicelsius);

static struct attribute *widget_attrs[] = { &dev_attr_millicelsius.attr, NULL };
ATTRIBUTE_GROUPS(widget);

static void widget_disable(void *client)
{
	i2c_smbus_write_byte_data(client, REG_CONTROL, 0);
}

static int widget_probe(struct i2c_client *client)
{
	int id = i2c_smbus_read_byte_data(client, REG_ID);
	int err;

	if (id != ID_PART)
		return dev_err_probe(&client->dev, id < 0 ? id : -ENODEV, "not the right chip\n");
	err = i2c_smbus_write_byte_data(client, REG_CONTROL, CONTROL_ENABLE);
	if (err)
		return err;
	return devm_add_action_or_reset(&client->dev, widget_disable, client);
}

static const struct of_device_id widget_matches[] = { { .compatible = "acme,widget" }, {} };
MODULE_DEVICE_TABLE(of, widget_matches);

static struct i2c_driver widget_driver = {
	.probe = widget_probe,
	.driver = {
		.name = "widget",
		.of_match_table = widget_matches,
		.dev_groups = widget_groups,
	},
};
module_i2c_driver(widget_driver);

MODULE_DESCRIPTION("I2C thermometer");
MODULE_LICENSE("GPL");
