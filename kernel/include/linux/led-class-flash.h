/* A camera's flash: an LED that can also fire a strobe. */
#pragma once

#include "linux/leds.h"

#define LED_FAULT_OVER_VOLTAGE	       BIT(0)
#define LED_FAULT_TIMEOUT	       BIT(1)
#define LED_FAULT_OVER_TEMPERATURE     BIT(2)
#define LED_FAULT_SHORT_CIRCUIT	       BIT(3)
#define LED_FAULT_OVER_CURRENT	       BIT(4)
#define LED_FAULT_INDICATOR	       BIT(5)
#define LED_FAULT_UNDER_VOLTAGE	       BIT(6)
#define LED_FAULT_INPUT_VOLTAGE	       BIT(7)
#define LED_FAULT_LED_OVER_TEMPERATURE BIT(8)

API_BEGIN
struct led_classdev_flash;

/* Only strobe_set() is needed. Brightness is in microamperes, and time in microseconds. */
struct led_flash_ops {
	int (*flash_brightness_set)(struct led_classdev_flash *flash, u32 brightness);
	int (*flash_brightness_get)(struct led_classdev_flash *flash, u32 *brightness);
	int (*strobe_set)(struct led_classdev_flash *flash, bool on);
	int (*strobe_get)(struct led_classdev_flash *flash, bool *on);
	int (*timeout_set)(struct led_classdev_flash *flash, u32 timeout);
	int (*fault_get)(struct led_classdev_flash *flash, u32 *faults);
};

struct led_flash_setting {
	u32 min, max, step, val;
};

struct led_classdev_flash {
	struct led_classdev led_cdev;
	const struct led_flash_ops *ops;
	struct led_flash_setting brightness, timeout;
};

int led_classdev_flash_register_ext(struct device *parent, struct led_classdev_flash *flash,
				    struct led_init_data *init);
int devm_led_classdev_flash_register_ext(struct device *parent, struct led_classdev_flash *flash,
					 struct led_init_data *init);
void led_classdev_flash_unregister(struct led_classdev_flash *flash);

/* These take the nearest value that the setting allows. */
int led_set_flash_brightness(struct led_classdev_flash *flash, u32 brightness);
int led_set_flash_timeout(struct led_classdev_flash *flash, u32 timeout);
API_END

#define lcdev_to_flcdev(led) container_of(led, struct led_classdev_flash, led_cdev)
#define led_classdev_flash_register(parent, flash) \
	led_classdev_flash_register_ext(parent, flash, NULL)
#define devm_led_classdev_flash_register(parent, flash) \
	devm_led_classdev_flash_register_ext(parent, flash, NULL)
