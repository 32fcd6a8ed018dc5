/* The tables in which a driver lists the devices that it serves. An empty entry ends each. */
#pragma once

#include "linux/types.h"

#define PLATFORM_NAME_SIZE 24

API_BEGIN
struct of_device_id {
	char name[32];
	char type[32];
	char compatible[128];
	const void *data;
};

struct platform_device_id {
	char name[PLATFORM_NAME_SIZE];
	kernel_ulong_t driver_data;
};

struct mdio_device_id {
	u32 phy_id;
	u32 phy_id_mask;
};
API_END
