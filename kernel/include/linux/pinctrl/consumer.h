/*
 * A device's pins. Its node lists states in "pinctrl-names", and the kernel selects "default"
 * before it probes. Selecting a state that the node does not list does nothing. These sleep.
 */
#pragma once

#include "linux/device.h"

API_BEGIN
int pinctrl_pm_select_default_state(struct device *dev);
int pinctrl_pm_select_sleep_state(struct device *dev);
int pinctrl_pm_select_idle_state(struct device *dev);
#define pinctrl_select_default_state pinctrl_pm_select_default_state
API_END
