/* Telling one SoC from another, without CONFIG_SOC_BUS: nothing matches. */
#pragma once

#include "linux/device.h"

API_BEGIN
struct soc_device_attribute {
	const char *machine, *family, *revision, *serial_number, *soc_id;
	const void *data;
};

static inline const struct soc_device_attribute *
soc_device_match(const struct soc_device_attribute *table)
{
	return NULL;
}
API_END
