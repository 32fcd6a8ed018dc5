/* An interrupt that ends a system suspend whenever device_may_wakeup() is true of its device. */
#pragma once

#include "linux/device.h"

API_BEGIN
/* -EEXIST if the device has one. */
int dev_pm_set_wake_irq(struct device *dev, int irq);
void dev_pm_clear_wake_irq(struct device *dev);

int devm_pm_set_wake_irq(struct device *dev, int irq);
API_END
