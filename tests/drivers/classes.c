// SPDX-License-Identifier: GPL-2.0-only
/* A chip that is not there, with a cell for each of several classes of device. */

#include <linux/hw_random.h>
#include <linux/hwmon.h>
#include <linux/input.h>
#include <linux/led-class-multicolor.h>
#include <linux/mfd/core.h>
#include <linux/module.h>
#include <linux/platform_device.h>

static int random_read(struct hwrng* rng, void* bytes, size_t most, bool wait) {
  memset(bytes, 'r', most);
  return most;
}

static struct hwrng source = {.name = "constant", .read = random_read};

static struct mc_subled colours[] = {{.color_index = LED_COLOR_ID_RED},
                                     {.color_index = LED_COLOR_ID_BLUE}};
static struct led_classdev_mc lamp;

static void lamp_set(struct led_classdev* led, enum led_brightness brightness) {
  led_mc_calc_color_components(&lamp, brightness);
}

static struct led_classdev_mc lamp = {
    .led_cdev = {.name = "lamp", .max_brightness = 100, .brightness_set = lamp_set},
    .num_colors = ARRAY_SIZE(colours),
    .subled_info = colours,
};

/* The meter reads what the lamp's colours were last given, and the key is down while it is lit. */
static int meter_read(struct device* dev, enum hwmon_sensor_types type, u32 attribute, int channel,
                      long* value) {
  *value = colours[channel].brightness;
  return 0;
}

static umode_t meter_mode(const void* data, enum hwmon_sensor_types type, u32 attribute,
                          int channel) {
  return attribute == hwmon_in_input ? 0444 : 0;
}

static const struct hwmon_ops meter_ops = {.is_visible = meter_mode, .read = meter_read};
static const struct hwmon_channel_info* const meter_channels[] = {
    HWMON_CHANNEL_INFO(in, HWMON_I_INPUT | HWMON_I_MAX, HWMON_I_INPUT), NULL};
static const struct hwmon_chip_info meter = {.ops = &meter_ops, .info = meter_channels};

static void key_poll(struct input_dev* input) {
  input_report_key(input, KEY_A, lamp.led_cdev.brightness);
  input_sync(input);
}

static int cell_probe(struct platform_device* pdev) {
  struct device* dev = &pdev->dev;
  struct input_dev* key = devm_input_allocate_device(dev);

  if (!key) return -ENOMEM;

  input_set_capability(key, EV_KEY, KEY_A);
  return input_setup_polling(key, key_poll) ?: input_register_device(key) ?:
	       devm_hwrng_register(dev, &source) ?: devm_led_classdev_multicolor_register(dev, &lamp) ?:
	       PTR_ERR_OR_ZERO(devm_hwmon_device_register_with_info(dev, "meter", NULL, &meter, NULL));
}

static struct platform_driver cell_driver = {.probe = cell_probe, .driver.name = "cell"};
static struct platform_device* chip;

static int __init classes_init(void) {
  static const struct mfd_cell cell = MFD_CELL_NAME("cell");
  int err;

  chip = platform_device_register_simple("chip", PLATFORM_DEVID_NONE, NULL, 0);
  if (IS_ERR(chip)) return PTR_ERR(chip);

  err = mfd_add_devices(&chip->dev, 0, &cell, 1, NULL, 0, NULL)
            ?: platform_driver_register(&cell_driver);
  if (err) {
    mfd_remove_devices(&chip->dev);
    platform_device_unregister(chip);
  }
  return err;
}
module_init(classes_init);

static void __exit classes_exit(void) {
  platform_driver_unregister(&cell_driver);
  mfd_remove_devices(&chip->dev);
  platform_device_unregister(chip);
}
module_exit(classes_exit);

MODULE_LICENSE("GPL");
