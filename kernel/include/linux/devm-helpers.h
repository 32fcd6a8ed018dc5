/* Work that is cancelled, and waited for, when its driver goes. */
#pragma once

#include "linux/device.h"

API_BEGIN
int devm_work_autocancel(struct device *dev, struct work_struct *work, work_func_t function);
int devm_delayed_work_autocancel(struct device *dev, struct delayed_work *work,
				 work_func_t function);
API_END
