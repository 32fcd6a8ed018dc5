/*
 * A device's pins. Its node lists states in "pinctrl-names", and the kernel selects "default"
 * before it probes. Selecting a state that the node does not list does nothing. These sleep.
 */
#pragma once

#include "linux/device.h"

#define PINCTRL_STATE_DEFAULT "default"
#define PINCTRL_STATE_IDLE    "idle"
#define PINCTRL_STATE_SLEEP   "sleep"

API_BEGIN
struct gpio_chip;
struct pinctrl;
struct pinctrl_state;

/* These give ERR_PTR(-ENODEV) where the node lists no state, or not that one. */
struct pinctrl *devm_pinctrl_get(struct device *dev);
struct pinctrl *devm_pinctrl_get_select(struct device *dev, const char *name);
#define devm_pinctrl_get_select_default(dev) devm_pinctrl_get_select(dev, PINCTRL_STATE_DEFAULT)
struct pinctrl_state *pinctrl_lookup_state(struct pinctrl *pins, const char *name);
int pinctrl_select_state(struct pinctrl *pins, struct pinctrl_state *state);
int pinctrl_pm_select_default_state(struct device *dev);
int pinctrl_pm_select_sleep_state(struct device *dev);
int pinctrl_pm_select_idle_state(struct device *dev);
#define pinctrl_select_default_state pinctrl_pm_select_default_state

/* For a GPIO chip's operations. -EPROBE_DEFER if no controller has a pin for the line. */
int pinctrl_gpio_direction_input(struct gpio_chip *gc, unsigned int line);
int pinctrl_gpio_direction_output(struct gpio_chip *gc, unsigned int line);
API_END
