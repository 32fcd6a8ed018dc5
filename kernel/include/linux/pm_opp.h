/* Tables of frequencies and voltages, without CONFIG_PM_OPP. */
#pragma once

#include "linux/device.h"

API_BEGIN
static inline int devm_pm_opp_of_add_table(struct device *dev) { return -EOPNOTSUPP; }
static inline int devm_pm_opp_set_clkname(struct device *dev, const char *name)
{
	return -EOPNOTSUPP;
}
static inline int dev_pm_opp_set_rate(struct device *dev, unsigned long hertz)
{
	return -EOPNOTSUPP;
}
API_END
