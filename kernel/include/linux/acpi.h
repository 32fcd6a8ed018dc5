/* ACPI, without CONFIG_ACPI: no device has a companion, and no table is ever matched. */
#pragma once

#include "linux/device.h"
#include "linux/ioport.h"
#include "linux/property.h"

#define ACPI_PTR(table)			   NULL
#define ACPI_COMPANION(dev)		   NULL
#define ACPI_COMPANION_SET(dev, companion) ((void)0)
#define ACPI_HANDLE(dev)		   NULL
#define ACPI_HANDLE_FWNODE(fwnode)	   NULL
#define acpi_disabled			   1

API_BEGIN
struct acpi_device;
typedef void *acpi_handle;

static inline bool has_acpi_companion(struct device *dev) { return false; }
static inline bool is_acpi_node(const struct fwnode_handle *fwnode) { return false; }
static inline bool is_acpi_device_node(const struct fwnode_handle *fwnode) { return false; }
static inline bool acpi_dev_present(const char *hid, const char *uid, s64 revision)
{
	return false;
}
static inline int acpi_check_resource_conflict(const struct resource *res) { return 0; }
static inline const struct acpi_device_id *acpi_match_device(const struct acpi_device_id *table,
							     const struct device *dev)
{
	return NULL;
}
static inline const void *acpi_device_get_match_data(const struct device *dev) { return NULL; }
static inline int acpi_dev_uid_to_integer(struct acpi_device *companion, u64 *uid)
{
	return -ENODEV;
}
static inline bool acpi_dev_state_d0(struct device *dev) { return true; }
API_END
