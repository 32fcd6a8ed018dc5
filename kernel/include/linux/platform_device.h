/* The platform bus, for devices that cannot announce themselves. Most come from the device tree. */
#pragma once

#include "linux/device.h"
#include "linux/io.h"
#include "linux/mod_devicetable.h"

#define PLATFORM_DEVID_NONE (-1) /* The only one of its name. */
#define PLATFORM_DEVID_AUTO (-2)

API_BEGIN
struct platform_device {
	const char *name;
	int id;
	bool id_auto;
	struct device dev;
	u64 platform_dma_mask;
	u32 num_resources;
	struct resource *resource;
	const struct platform_device_id *id_entry; /* The entry that matched, if one did. */
	struct mfd_cell *mfd_cell;
};

/* It matches by driver.of_match_table, then by id_table, then by name. */
struct platform_driver {
	int (*probe)(struct platform_device *pdev);
	union {
		void (*remove)(struct platform_device *pdev);
		void (*remove_new)(struct platform_device *pdev);
	};
	void (*shutdown)(struct platform_device *pdev);
	/* For system sleep, where driver.pm is NULL. */
	int (*suspend)(struct platform_device *pdev, pm_message_t state);
	int (*resume)(struct platform_device *pdev);
	struct device_driver driver;
	const struct platform_device_id *id_table;
	bool prevent_deferred_probe;
};

/* All that platform_device_register_full() needs. */
struct platform_device_info {
	struct device *parent;
	struct fwnode_handle *fwnode;
	const char *name;
	int id;
	const struct resource *res;
	unsigned int num_res;
	const void *data;
	size_t size_data;
	u64 dma_mask;
};

extern const struct bus_type platform_bus_type;

#define to_platform_device(device)   container_of(device, struct platform_device, dev)
#define to_platform_driver(drv)	     container_of(drv, struct platform_driver, driver)
#define platform_get_device_id(pdev) ((pdev)->id_entry)

int __platform_driver_register(struct platform_driver *drv, struct module *owner);
#define platform_driver_register(drv) __platform_driver_register(drv, THIS_MODULE)
void platform_driver_unregister(struct platform_driver *drv);
#define module_platform_driver(drv) \
	module_driver(drv, platform_driver_register, platform_driver_unregister)

#define builtin_platform_driver(drv) builtin_driver(drv, platform_driver_register)
#define dev_is_platform(dev)	     ((dev)->bus == &platform_bus_type)

/* Binds the devices that there are now, and no later one. -ENODEV if that is none. */
int __platform_driver_probe(struct platform_driver *drv, int (*probe)(struct platform_device *pdev),
			    struct module *owner);
#define platform_driver_probe(drv, probe) __platform_driver_probe(drv, probe, THIS_MODULE)
#define module_platform_driver_probe(drv, probe)                                            \
	static int __init drv##_init(void) { return platform_driver_probe(&(drv), probe); } \
	static void __exit drv##_exit(void) { platform_driver_unregister(&(drv)); }         \
	module_init(drv##_init) module_exit(drv##_exit)
#define builtin_platform_driver_probe(drv, probe) builtin_driver(drv, platform_driver_probe, probe)

/* All of them or none. */
int __platform_register_drivers(struct platform_driver *const *drivers, unsigned int count,
				struct module *owner);
#define platform_register_drivers(drivers, count) \
	__platform_register_drivers(drivers, count, THIS_MODULE)
void platform_unregister_drivers(struct platform_driver *const *drivers, unsigned int count);

static inline void *platform_get_drvdata(const struct platform_device *pdev)
{
	return pdev->dev.driver_data;
}

static inline void platform_set_drvdata(struct platform_device *pdev, void *data)
{
	pdev->dev.driver_data = data;
}

/* NULL if there is no such resource. */
struct resource *platform_get_resource(struct platform_device *pdev, unsigned int type,
				       unsigned int index);
struct resource *platform_get_resource_byname(struct platform_device *pdev, unsigned int type,
					      const char *name);

/* These claim and map a memory resource. ERR_PTR() on failure, which they have logged. */
void __iomem *devm_platform_ioremap_resource(struct platform_device *pdev, unsigned int index);
void __iomem *devm_platform_ioremap_resource_byname(struct platform_device *pdev, const char *name);
void __iomem *devm_platform_get_and_ioremap_resource(struct platform_device *pdev,
						     unsigned int index, struct resource **res);

/* An interrupt number, or -ENXIO, which only the _optional forms do not log. */
int platform_get_irq(struct platform_device *pdev, unsigned int index);
int platform_get_irq_optional(struct platform_device *pdev, unsigned int index);
int platform_get_irq_byname(struct platform_device *pdev, const char *name);
int platform_get_irq_byname_optional(struct platform_device *pdev, const char *name);
int platform_irq_count(struct platform_device *pdev);

/* Making a device in steps. Resources and data are copied. After a failure, put it. */
struct platform_device *platform_device_alloc(const char *name, int id);
int platform_device_add_resources(struct platform_device *pdev, const struct resource *res,
				  unsigned int count);
int platform_device_add_data(struct platform_device *pdev, const void *data, size_t size);
int platform_device_add(struct platform_device *pdev);
void platform_device_del(struct platform_device *pdev);
void platform_device_put(struct platform_device *pdev);

/* The same in one step. ERR_PTR() on failure. */
struct platform_device *platform_device_register_full(const struct platform_device_info *info);
struct platform_device *platform_device_register_resndata(struct device *parent, const char *name,
							  int id, const struct resource *res,
							  unsigned int count, const void *data,
							  size_t size);
#define platform_device_register_simple(name, id, res, count) \
	platform_device_register_resndata(NULL, name, id, res, count, NULL, 0)
#define platform_device_register_data(parent, name, id, data, size) \
	platform_device_register_resndata(parent, name, id, NULL, 0, data, size)

/* For a device whose struct is the caller's. */
int platform_device_register(struct platform_device *pdev);
void platform_device_unregister(struct platform_device *pdev);
API_END
