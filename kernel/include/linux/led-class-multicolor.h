/* Several LEDs of different colours that are set as one. */
#pragma once

#include "linux/leds.h"

API_BEGIN
struct mc_subled {
	unsigned int color_index;
	unsigned int brightness; /* What led_mc_calc_color_components() last gave it. */
	unsigned int intensity;
	unsigned int channel;
};

struct led_classdev_mc {
	struct led_classdev led_cdev;
	unsigned int num_colors;
	struct mc_subled *subled_info;
};

int led_classdev_multicolor_register_ext(struct device *parent, struct led_classdev_mc *led,
					 struct led_init_data *init);
int devm_led_classdev_multicolor_register_ext(struct device *parent, struct led_classdev_mc *led,
					      struct led_init_data *init);
void led_classdev_multicolor_unregister(struct led_classdev_mc *led);
/* Scales each colour's intensity by @brightness. */
int led_mc_calc_color_components(struct led_classdev_mc *led, enum led_brightness brightness);
API_END

#define lcdev_to_mccdev(led) container_of(led, struct led_classdev_mc, led_cdev)
#define led_classdev_multicolor_register(parent, led) \
	led_classdev_multicolor_register_ext(parent, led, NULL)
#define devm_led_classdev_multicolor_register(parent, led) \
	devm_led_classdev_multicolor_register_ext(parent, led, NULL)
