/* A small memory that keeps its contents. Its bytes are /sys/bus/nvmem/devices/NAME/nvmem. */
#pragma once

#include "linux/device.h"
#include "linux/gpio/consumer.h"
#include "linux/nvmem-consumer.h"

#define NVMEM_DEVID_NONE (-1)
#define NVMEM_DEVID_AUTO (-2)

API_BEGIN
enum nvmem_type {
	NVMEM_TYPE_UNKNOWN,
	NVMEM_TYPE_EEPROM,
	NVMEM_TYPE_OTP,
	NVMEM_TYPE_BATTERY_BACKED,
	NVMEM_TYPE_FRAM
};

/* These give 0 or an error. */
typedef int (*nvmem_reg_read_t)(void *priv, unsigned int offset, void *bytes, size_t size);
typedef int (*nvmem_reg_write_t)(void *priv, unsigned int offset, void *bytes, size_t size);

struct nvmem_config {
	struct device *dev;
	struct device_node *of_node; /* If it is not the device's. Its children are the cells. */
	const char *name;
	int id; /* Follows the name. */
	struct module *owner;
	enum nvmem_type type;
	bool read_only, root_only;
	bool ignore_wp; /* Leave the device's "wp-gpios" alone. */
	bool add_legacy_fixed_of_cells;
	nvmem_reg_read_t reg_read;
	nvmem_reg_write_t reg_write;
	int size, word_size, stride;
	void *priv;
	bool compat; /* Show the bytes as "eeprom" in @base_dev too. */
	struct device *base_dev;
};

/* ERR_PTR() on failure. */
struct nvmem_device *nvmem_register(const struct nvmem_config *config);
struct nvmem_device *devm_nvmem_register(struct device *dev, const struct nvmem_config *config);
void nvmem_unregister(struct nvmem_device *nvmem);
API_END
