// SPDX-License-Identifier: GPL-2.0-only
/* Prints the order in which the device model does things. model.expected is what Linux printed. */

#include <linux/delay.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/pm_runtime.h>
#include <linux/slab.h>

#include "show.h"

static void say(void *text)
{
	SHOW_FORMAT("%s", (char *)text);
}

static bool supplier_ready;

static int toy_match(struct device *dev, const struct device_driver *drv)
{
	return dev_name(dev)[0] == drv->name[0];
}

static int toy_probe(struct device *dev)
{
	SHOW_FORMAT("probe %s by %s", dev_name(dev), dev->driver->name);
	dev_set_drvdata(dev, dev);
	devm_add_action(dev, say, "first resource");
	devm_add_action(dev, say, "second resource");
	if (!strcmp(dev->driver->name, "a-picky"))
		return -ENODEV;
	if (dev_name(dev)[0] == 's')
		supplier_ready = true;
	return dev_name(dev)[0] == 'c' && !supplier_ready ? -EPROBE_DEFER : 0;
}

static int toy_remove(struct device *dev)
{
	SHOW_FORMAT("remove %s", dev_name(dev));
	return 0;
}

static void toy_release(struct device *dev)
{
	SHOW_FORMAT("release %s", dev_name(dev));
	kfree(dev);
}

static const struct bus_type toy_bus = { .name = "toy", .match = toy_match };

#define TOY_DRIVER(label) \
	{ .name = (label), .bus = &toy_bus, .probe = toy_probe, .remove = toy_remove }

static struct device_driver picky = TOY_DRIVER("a-picky"), plain = TOY_DRIVER("a-plain");
static struct device_driver consumer = TOY_DRIVER("consumer"), supplier = TOY_DRIVER("supplier");

static struct device *toy_add(const char *name, struct device *parent)
{
	struct device *dev = kzalloc(sizeof(*dev), GFP_KERNEL);

	dev->bus = &toy_bus;
	dev->parent = parent;
	dev->release = toy_release;
	dev_set_name(dev, "%s", name);
	SHOW(device_register(dev));
	return dev;
}

static void binding(void)
{
	struct device *early, *late, *waiting, *needed;

	SHOW(driver_register(&plain));
	SHOW(bus_register(&toy_bus));
	early = toy_add("a1", NULL);
	SHOW(driver_register(&picky));
	SHOW(!!early->driver + !!dev_get_drvdata(early));
	SHOW(driver_register(&plain));
	late = toy_add("a2", early);
	SHOW(device_attach(late));

	waiting = toy_add("c", NULL);
	SHOW(driver_register(&consumer));
	needed = toy_add("s", NULL);
	SHOW(driver_register(&supplier) ?: (wait_for_device_probe(), 0));

	driver_unregister(&plain);
	get_device(late);
	device_unregister(late);
	device_unregister(early);
	say("put");
	put_device(late);
	device_unregister(waiting);
	device_unregister(needed);
	driver_unregister(&picky);
	driver_unregister(&consumer);
	driver_unregister(&supplier);
	bus_unregister(&toy_bus);
}

static int idle_result;

static int pm_off(struct device *dev)
{
	say("suspend");
	return idle_result;
}

static int pm_on(struct device *dev)
{
	say("resume");
	return 0;
}

static const struct dev_pm_ops pm_ops = { .runtime_suspend = pm_off, .runtime_resume = pm_on };
static struct platform_driver pm_driver = { .driver = { .name = "sleepy", .pm = &pm_ops } };

static void runtime_pm(void)
{
	struct platform_device *pdev = platform_device_register_simple("sleepy", 4, NULL, 0);
	struct device *dev = &pdev->dev;

	SHOW(platform_driver_register(&pm_driver));
	SHOW_TEXT(dev_name(dev));
	SHOW(platform_get_irq_optional(pdev, 0));
	SHOW(pm_runtime_get_sync(dev));
	SHOW(pm_runtime_set_active(dev));
	pm_runtime_enable(dev);
	SHOW(pm_runtime_set_suspended(dev));
	SHOW(pm_runtime_resume(dev));
	SHOW(pm_runtime_put_sync(dev));
	SHOW(pm_runtime_suspend(dev));
	SHOW(pm_runtime_resume_and_get(dev));
	idle_result = -EBUSY;
	SHOW(pm_runtime_put_sync_suspend(dev));
	idle_result = -EIO;
	SHOW(pm_runtime_suspend(dev));
	SHOW(pm_runtime_resume(dev));
	pm_runtime_disable(dev);
	platform_device_unregister(pdev);
	platform_driver_unregister(&pm_driver);
}

static int __init model_init(void)
{
	binding();
	runtime_pm();
	return 0;
}
module_init(model_init);

MODULE_DESCRIPTION("Conformance of the device model");
MODULE_LICENSE("GPL");
