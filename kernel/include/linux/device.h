/*
 * The device model. A bus has devices and drivers. Whenever one of either arrives, the bus's
 * match() pairs it with the others and probe() binds them. A class groups devices by what they
 * offer. Registering and unregistering sleep.
 */
#pragma once

#include "linux/dev_printk.h"
#include "device/attributes.h"
#include "device/devres.h"
#include "linux/err.h"
#include "linux/kdev_t.h"
#include "linux/kobject.h"
#include "linux/module.h"
#include "linux/mutex.h"
#include "linux/pm.h"

API_BEGIN
struct device;
struct device_driver;
struct device_node;
struct fwnode_handle;
struct KEYWORD(class);

struct bus_type {
	const char *name;
	const char *dev_name; /* With a device's id, names devices that have no name. */
	/* Positive for a match, 0 for none, or an error. Without it, everything matches. */
	int (*match)(struct device *dev, const struct device_driver *drv);
	/* These are called in place of the driver's own, usually to downcast and call on. */
	int (*probe)(struct device *dev);
	void (*remove)(struct device *dev);
	void (*shutdown)(struct device *dev);
	const struct dev_pm_ops *pm;
	const struct attribute_group **bus_groups, **dev_groups, **drv_groups;
};

enum probe_type { PROBE_DEFAULT_STRATEGY, PROBE_PREFER_ASYNCHRONOUS, PROBE_FORCE_SYNCHRONOUS };

struct device_driver {
	const char *name;
	const struct bus_type *bus;
	struct module *owner;
	bool suppress_bind_attrs;
	enum probe_type probe_type;
	const struct of_device_id *of_match_table;
	const struct acpi_device_id *acpi_match_table;
	/* -EPROBE_DEFER asks to be tried again when another device has bound. */
	int (*probe)(struct device *dev);
	int (*remove)(struct device *dev);
	void (*shutdown)(struct device *dev);
	const struct dev_pm_ops *pm;

	const struct attribute_group **groups;
	const struct attribute_group **dev_groups; /* For each device, while it is bound. */

	struct kobject *kobj; /* Set while it is registered. */
	struct list_head bus_node;
	struct list_head devices; /* Those that it is bound to. */
};

struct KEYWORD(class) {
	const char *name;
	void (*class_release)(const struct KEYWORD(class) * cls);
	void (*dev_release)(struct device *dev);
	const struct attribute_group **class_groups, **dev_groups;
	/* May set the mode of a device's node, and give its path under /dev, to kfree(). */
	char *(*devnode)(const struct device *dev, umode_t *mode);
	const struct dev_pm_ops *pm;
};

struct device_type {
	const char *name;
	void (*release)(struct device *dev);
	const struct dev_pm_ops *pm;
	const struct attribute_group **groups;
};

struct device {
	struct kobject kobj;
	struct device *parent;
	const char *init_name;
	const struct device_type *type;
	const struct bus_type *bus;
	const struct KEYWORD(class) * KEYWORD(class);
	struct device_driver *driver;
	void *platform_data;
	void *driver_data;
	struct device_node *of_node;
	struct fwnode_handle *fwnode;
	struct mutex mutex; /* Held over probe() and remove(). */
	struct dev_pm_info power;
	struct dev_pin_info *pins;
	u64 *dma_mask;
	u64 coherent_dma_mask;
	unsigned int max_segment_size; /* Of one entry of a scatterlist; 0 for the default. */
	dev_t devt;
	u32 id;
	const struct attribute_group **groups;
	/* Frees the struct that embeds the device. Its type or class may supply this. */
	void (*release)(struct device *dev);

	struct list_head devres_head;
	struct list_head children;
	struct list_head child_node;
	struct list_head bus_node;
	struct list_head class_node;
	struct list_head driver_node;
	struct list_head deferred_node;
	char *deferred_reason;
};

/* After either of the first two, even if it fails, only put_device() may free the device. */
void device_initialize(struct device *dev);
int device_register(struct device *dev);
int device_add(struct device *dev);
/* Unbinds it and takes it out of the model. device_unregister() also puts it. */
void device_del(struct device *dev);
void device_unregister(struct device *dev);

/* A plain device with no bus and no parent, for others to stand under. ERR_PTR() on failure. */
struct device *root_device_register(const char *name);
void root_device_unregister(struct device *dev);

struct device *get_device(struct device *dev);
void put_device(struct device *dev);

__printf(2, 3) int dev_set_name(struct device *dev, const char *name, ...);

static inline const char *dev_name(const struct device *dev)
{
	return dev->init_name ? dev->init_name : dev->kobj.name;
}

/* The name of its driver, or failing that of its bus or class. */
const char *dev_driver_string(const struct device *dev);

static inline struct device *kobj_to_dev(struct kobject *kobj)
{
	return container_of(kobj, struct device, kobj);
}

static inline void *dev_get_drvdata(const struct device *dev) { return dev->driver_data; }
static inline void dev_set_drvdata(struct device *dev, void *data) { dev->driver_data = data; }
static inline void *dev_get_platdata(const struct device *dev) { return dev->platform_data; }

static inline struct device_node *dev_of_node(const struct device *dev)
{
	return dev ? dev->of_node : NULL;
}

static inline int dev_to_node(const struct device *dev) { return NUMA_NO_NODE; }

static inline bool device_is_registered(const struct device *dev)
{
	return dev->kobj.state_in_sysfs;
}

static inline bool device_is_bound(const struct device *dev)
{
	return !list_empty(&dev->driver_node);
}

static inline void device_lock(struct device *dev) { mutex_lock(&dev->mutex); }
static inline void device_unlock(struct device *dev) { mutex_unlock(&dev->mutex); }

/* Looks for a driver. 1 if the device is now bound, 0 if not, or an error. */
int device_attach(struct device *dev);
/* Offers the driver every unbound device of its bus. */
int driver_attach(const struct device_driver *drv);
/* Records dev->driver as bound, without probing. */
int device_bind_driver(struct device *dev);
void device_release_driver(struct device *dev);
/* Sleeps until deferred probes have been retried. */
void wait_for_device_probe(void);

int bus_register(const struct bus_type *bus);
void bus_unregister(const struct bus_type *bus);

/* -EBUSY if the bus has a driver of that name. A probe that fails does not fail this. */
int driver_register(struct device_driver *drv);
void driver_unregister(struct device_driver *drv);
struct device_driver *driver_find(const char *name, const struct bus_type *bus);

int class_register(const struct KEYWORD(class) * cls);
void class_unregister(const struct KEYWORD(class) * cls);
struct KEYWORD(class) * class_create(const char *name); /* ERR_PTR() on failure. */
void class_destroy(const struct KEYWORD(class) * cls);

/* Makes and registers a plain device in a class. ERR_PTR() on failure. */
__printf(5, 6) struct device *device_create(const struct KEYWORD(class) * cls,
					    struct device *parent, dev_t devt, void *drvdata,
					    const char *name, ...);
__printf(6, 7) struct device *device_create_with_groups(const struct KEYWORD(class) * cls,
							struct device *parent, dev_t devt,
							void *drvdata,
							const struct attribute_group **groups,
							const char *name, ...);
void device_destroy(const struct KEYWORD(class) * cls, dev_t devt);

/* Walks, in order of registration and after @start, until @visit returns nonzero. They return that.
 */
int bus_for_each_dev(const struct bus_type *bus, struct device *start, void *data,
		     int (*visit)(struct device *dev, void *data));
int bus_for_each_drv(const struct bus_type *bus, struct device_driver *start, void *data,
		     int (*visit)(struct device_driver *drv, void *data));
int class_for_each_device(const struct KEYWORD(class) * cls, const struct device *start, void *data,
			  int (*visit)(struct device *dev, void *data));
int device_for_each_child(struct device *parent, void *data,
			  int (*visit)(struct device *dev, void *data));

/* Searches. Each gives a device with a reference, or NULL. */
typedef int (*device_match_t)(struct device *dev, const void *data);
int device_match_name(struct device *dev, const void *name);
int device_match_of_node(struct device *dev, const void *node);
int device_match_fwnode(struct device *dev, const void *fwnode);
int device_match_any(struct device *dev, const void *unused);
struct device *device_find_child(struct device *parent, void *data,
				 int (*match)(struct device *dev, void *data));
struct device *device_find_child_by_name(struct device *parent, const char *name);
struct device *device_find_any_child(struct device *parent);
struct device *bus_find_device(const struct bus_type *bus, struct device *start, const void *data,
			       device_match_t match);
struct device *class_find_device(const struct KEYWORD(class) * cls, const struct device *start,
				 const void *data, device_match_t match);
#define bus_find_device_by_name(bus, start, name) \
	bus_find_device(bus, start, name, device_match_name)
#define bus_find_device_by_of_node(bus, node) bus_find_device(bus, NULL, node, device_match_of_node)
#define class_find_device_by_name(cls, name)  class_find_device(cls, NULL, name, device_match_name)

#define bus_find_device_by_fwnode(bus, fwnode) \
	bus_find_device(bus, NULL, fwnode, device_match_fwnode)
#define class_find_device_by_of_node(cls, node) \
	class_find_device(cls, NULL, node, device_match_of_node)

/* Gives a device another's node, with a reference. */
void device_set_of_node_from_dev(struct device *dev, const struct device *other);

/* Whether a device can end a system suspend, and whether it should. */
static inline bool device_can_wakeup(const struct device *dev) { return dev->power.can_wakeup; }

static inline bool device_may_wakeup(const struct device *dev)
{
	return dev->power.can_wakeup && dev->power.should_wakeup;
}

static inline void device_set_wakeup_capable(struct device *dev, bool capable)
{
	dev->power.can_wakeup = capable;
}

int device_set_wakeup_enable(struct device *dev, bool enable); /* -EINVAL if it cannot. */
int device_init_wakeup(struct device *dev, bool enable);       /* Sets both. */
#define device_wakeup_enable(dev)  device_set_wakeup_enable(dev, true)
#define device_wakeup_disable(dev) ((void)device_set_wakeup_enable(dev, false))

/*
 * A device that should wake the system has an event: one that lasts until pm_relax(), or one that
 * is over at once. They are counted. Only a hard one, or an armed interrupt, ends a suspend.
 */
void pm_stay_awake(struct device *dev);
void pm_relax(struct device *dev);
void pm_wakeup_dev_event(struct device *dev, unsigned int ms, bool hard);
#define pm_wakeup_event(dev, ms)  pm_wakeup_dev_event(dev, ms, false)
#define pm_wakeup_hard_event(dev) pm_wakeup_dev_event(dev, 0, true)
void pm_system_wakeup(void);
API_END

/* The whole of a module that only registers one driver. */
#define module_driver(driver, add, remove, ...)                                         \
	static int __init driver##_init(void) { return add(&(driver), ##__VA_ARGS__); } \
	static void __exit driver##_exit(void) { remove(&(driver), ##__VA_ARGS__); }    \
	module_init(driver##_init) module_exit(driver##_exit)
/* The same for a driver that is never to be unloaded. */
#define builtin_driver(driver, add, ...)                                                \
	static int __init driver##_init(void) { return add(&(driver), ##__VA_ARGS__); } \
	module_init(driver##_init)
