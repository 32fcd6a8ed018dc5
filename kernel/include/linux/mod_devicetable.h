/* The tables in which a driver lists the devices that it serves. An empty entry ends each. */
#pragma once

#include "linux/types.h"

#define PLATFORM_NAME_SIZE 24
#define I2C_NAME_SIZE	   20
#define SPI_NAME_SIZE	   32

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

struct i2c_device_id {
	char name[I2C_NAME_SIZE];
	kernel_ulong_t driver_data;
};

struct spi_device_id {
	char name[SPI_NAME_SIZE];
	kernel_ulong_t driver_data;
};

struct acpi_device_id {
	u8 id[16];
	kernel_ulong_t driver_data;
	u32 cls, cls_msk;
};

enum dmi_field {
	DMI_NONE,
	DMI_BIOS_VENDOR,
	DMI_BIOS_VERSION,
	DMI_BIOS_DATE,
	DMI_BIOS_RELEASE,
	DMI_EC_FIRMWARE_RELEASE,
	DMI_SYS_VENDOR,
	DMI_PRODUCT_NAME,
	DMI_PRODUCT_VERSION,
	DMI_PRODUCT_SERIAL,
	DMI_PRODUCT_UUID,
	DMI_PRODUCT_SKU,
	DMI_PRODUCT_FAMILY,
	DMI_BOARD_VENDOR,
	DMI_BOARD_NAME,
	DMI_BOARD_VERSION
};

struct dmi_strmatch {
	unsigned char slot : 7, exact_match : 1;
	char substr[79];
};

struct dmi_system_id {
	int (*callback)(const struct dmi_system_id *entry);
	const char *ident;
	struct dmi_strmatch matches[4];
	void *driver_data;
};

#define DMI_MATCH(field, text)	     { .slot = field, .substr = text }
#define DMI_EXACT_MATCH(field, text) { .slot = field, .exact_match = 1, .substr = text }

struct mdio_device_id {
	u32 phy_id;
	u32 phy_id_mask;
};
API_END
