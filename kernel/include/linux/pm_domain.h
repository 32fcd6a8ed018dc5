/* Power domains, without CONFIG_PM_GENERIC_DOMAINS: no device is in one. */
#pragma once

#include "linux/device.h"

API_BEGIN
static inline int dev_pm_domain_attach(struct device *dev, bool power_on) { return 0; }
static inline struct device *dev_pm_domain_attach_by_name(struct device *dev, const char *name)
{
	return NULL;
}
static inline void dev_pm_domain_detach(struct device *dev, bool power_off) {}
API_END
