// Pairing devices with drivers: match, probe, deferred probe and remove.
#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/model/model.h"
#include "kernel/sched/scheduler.h"
#include "linux/pm_runtime.h"
#include "linux/slab.h"

namespace drydock {
namespace {

int (*prepare_probe)(device*);
LIST_HEAD(deferred);
unsigned bindings_made;

void retry_deferred(work_struct* /*work*/) {
  const HeldDevices waiting(deferred, &device::deferred_node);
  for (device* dev : waiting) {
    if (list_empty(&dev->deferred_node)) continue;
    list_del_init(&dev->deferred_node);
    // It turned out to need a later device, so it must suspend before that one.
    remove_from_sleep_order(*dev);
    add_to_sleep_order(*dev);
    device_attach(dev);
  }
}

DECLARE_WORK(retry_work, retry_deferred);

int match(device& dev, const device_driver& driver) {
  return driver.bus->match ? driver.bus->match(&dev, &driver) : 1;
}

void defer(device& dev) {
  if (list_empty(&dev.deferred_node)) list_add_tail(&dev.deferred_node, &deferred);
}

void note_bound(device& dev) {
  list_add_tail(&dev.driver_node, &dev.driver->devices);
  if (dev.driver->kobj) {
    sysfs_create_link(dev.driver->kobj, &dev.kobj, dev_name(&dev));
    sysfs_create_link(&dev.kobj, dev.driver->kobj, "driver");
  }
  forget_deferred(dev);
  ++bindings_made;
  if (!list_empty(&deferred)) schedule_work(&retry_work);
}

void clean_up_after_driver(device& dev) {
  release_devres(dev);
  dev.driver = nullptr;
  dev.driver_data = nullptr;
  dev.pins = nullptr;
  dev.power.wake_irq = 0;
  if (!pm_runtime_enabled(&dev) && dev.power.runtime_status == RPM_ACTIVE)
    pm_runtime_set_suspended(&dev);
}

void call_remove(device& dev) {
  if (dev.bus->remove) {
    dev.bus->remove(&dev);
  } else if (dev.driver->remove) {
    dev.driver->remove(&dev);
  }
}

int call_probe(device& dev, const device_driver& driver) {
  if (const int error = prepare_probe ? prepare_probe(&dev) : 0) return error;
  auto* probe = dev.bus->probe ? dev.bus->probe : driver.probe;
  if (const int error = probe ? probe(&dev) : 0) return error;
  const int error = sysfs_create_groups(&dev.kobj, driver.dev_groups);
  if (error) call_remove(dev);
  return error;
}

// The caller holds the device's lock. Gives 0 if the device is now bound.
int try_driver(device& dev, device_driver& driver) {
  if (dev.driver) return -EBUSY;
  if (!device_is_registered(&dev)) return -ENODEV;
  const unsigned bindings_before = bindings_made;
  int error = match(dev, driver);
  if (!error) return -ENODEV;
  if (error > 0) {
    dev.driver = &driver;
    notify(event::SetUpBegins{&dev});
    error = call_probe(dev, driver);
    if (!error) {
      notify(event::SetUpEnded{&dev, event::SetUpEnded::kProbe, 0});
      note_bound(dev);
      pm_request_idle(&dev);
      return 0;
    }
    if (error != -EPROBE_DEFER && error != -ENODEV && error != -ENXIO) {
      dev_err(&dev, "probe with driver %s failed with error %d\n", driver.name, error);
    }
    clean_up_after_driver(dev);
    notify(event::SetUpEnded{&dev, event::SetUpEnded::kProbe, error});
  }
  if (error == -EPROBE_DEFER) {
    defer(dev);
    // What it lacked may have arrived while it was looking.
    if (bindings_made != bindings_before) schedule_work(&retry_work);
  }
  return error;
}

}  // namespace

int bind_device(device& dev, device_driver& driver) {
  const MutexLock lock(dev.mutex);
  const int error = match(dev, driver) ? try_driver(dev, driver) : -ENODEV;
  return error == -EPROBE_DEFER ? -EAGAIN : error;
}

void set_probe_preparer(int (*prepare)(device*)) { prepare_probe = prepare; }

void forget_deferred(device& dev) {
  list_del_init(&dev.deferred_node);
  kfree(std::exchange(dev.deferred_reason, nullptr));
}

void wait_for_device_probe() {
  while (flush_work(&retry_work)) {
  }
}

int dev_err_probe(const device* dev, int err, const char* fmt, ...) {
  const std::string why = FORMAT_ARGUMENTS(fmt);
  if (err == -EPROBE_DEFER) {
    kfree(
        std::exchange(const_cast<device*>(dev)->deferred_reason, kstrdup(why.c_str(), GFP_KERNEL)));
  } else if (err != -ENOMEM) {
    dev_err(dev, "error %pe: %s", ERR_PTR(err), why.c_str());
  }
  return err;
}

int device_bind_driver(device* dev) {
  if (device_is_bound(dev)) return -EEXIST;
  note_bound(*dev);
  return 0;
}

int device_attach(device* dev) {
  const MutexLock lock(dev->mutex);
  if (dev->driver && !device_is_bound(dev)) note_bound(*dev);
  if (dev->driver) return 1;
  return bus_for_each_drv(dev->bus, nullptr, dev, [](device_driver* driver, void* data) -> int {
    return !try_driver(*static_cast<device*>(data), *driver);
  });
}

int driver_attach(const device_driver* drv) {
  return bus_for_each_dev(drv->bus, nullptr, const_cast<device_driver*>(drv),
                          [](device* dev, void* data) {
                            // A probe may register a driver, and then its own device is locked but
                            // needs none.
                            if (dev->driver) return 0;
                            const MutexLock lock(dev->mutex);
                            try_driver(*dev, *static_cast<device_driver*>(data));
                            return 0;
                          });
}

void device_release_driver(device* dev) {
  const MutexLock lock(dev->mutex);
  if (!device_is_bound(dev)) return;
  // A resume or suspend that is under way must finish before the driver goes.
  pm_runtime_get_sync(dev);
  pm_runtime_put_sync(dev);
  if (dev->driver->kobj) sysfs_remove_link(dev->driver->kobj, dev_name(dev));
  sysfs_remove_link(&dev->kobj, "driver");
  sysfs_remove_groups(&dev->kobj, dev->driver->dev_groups);
  call_remove(*dev);
  clean_up_after_driver(*dev);
  list_del_init(&dev->driver_node);
  notify(event::Unbound{dev});
}

device_driver* driver_find(const char* name, const bus_type* bus) {
  const Subsystem* state = subsystem_of(bus);
  if (!state) return nullptr;
  for (device_driver& driver : entries<&device_driver::bus_node>(state->drivers)) {
    if (std::strcmp(driver.name, name) == 0) return &driver;
  }
  return nullptr;
}

int driver_register(device_driver* drv) {
  might_sleep();
  Subsystem* bus = subsystem_of(drv->bus);
  if (!bus || !drv->name) {
    pr_err("driver '%s' needs a name and a registered bus\n", drv->name);
    return -EINVAL;
  }
  if (driver_find(drv->name, drv->bus)) {
    pr_err("a driver named '%s' is registered already\n", drv->name);
    return -EBUSY;
  }
  if (should_fail("a registration")) return -ENOMEM;
  drv->kobj = kobject_create_and_add(drv->name, bus->drivers_kobj);
  if (!drv->kobj) return -ENOMEM;
  publish(*drv);
  INIT_LIST_HEAD(&drv->devices);
  list_add_tail(&drv->bus_node, &bus->drivers);
  notify(event::Acquired{event::Acquired::kRegistration, drv, "a registered driver"});
  return driver_attach(drv);
}

void driver_unregister(device_driver* drv) {
  if (WARN(!drv || !drv->kobj, "unregisters a driver that is not registered")) return;
  list_del(&drv->bus_node);
  wait_for_device_probe();
  while (!list_empty(&drv->devices)) {
    device* dev = get_device(list_last_entry(&drv->devices, device, driver_node));
    device_release_driver(dev);
    put_device(dev);
  }
  kobject_put(std::exchange(drv->kobj, nullptr));
  notify(event::Released{drv});
}

void take_over_devices(const module* owner, bool (*displaceable)(const module*)) {
  for (const bus_type* bus : registered_buses()) {
    const Subsystem& state = *subsystem_of(bus);
    for (device_driver& driver : entries<&device_driver::bus_node>(state.drivers)) {
      if (driver.owner != owner) continue;
      const HeldDevices devices(state.devices, &device::bus_node);
      for (device* dev : devices) {
        if (!dev->driver || !displaceable(dev->driver->owner) || match(*dev, driver) <= 0) continue;
        device_release_driver(dev);
        const MutexLock lock(dev->mutex);
        try_driver(*dev, driver);
      }
    }
  }
}

}  // namespace drydock
