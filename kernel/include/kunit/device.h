/* Devices and drivers that last until the case ends. Those that give a pointer fail with ERR_PTR().
 */
#pragma once
#include "kunit/test.h"
#include "linux/device.h"

API_BEGIN
struct device_driver *kunit_driver_create(struct kunit *test, const char *name);
/* A device, named CASE.NAME, that is bound to a driver, so that devm_*() works on it. */
struct device *kunit_device_register(struct kunit *test, const char *name);
struct device *kunit_device_register_with_driver(struct kunit *test, const char *name,
						 const struct device_driver *drv);
void kunit_device_unregister(struct kunit *test, struct device *dev);
API_END
