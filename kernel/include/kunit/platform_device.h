/* As the functions without the prefix, and undone when the case ends. */
#pragma once
#include "kunit/test.h"
#include "linux/platform_device.h"

API_BEGIN
struct platform_device *kunit_platform_device_alloc(struct kunit *test, const char *name, int id);
int kunit_platform_device_add(struct kunit *test, struct platform_device *pdev);
int kunit_platform_driver_register(struct kunit *test, struct platform_driver *drv);
API_END
