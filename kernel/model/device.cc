// A device's life: initialised, added, deleted, released.
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/model/model.h"
#include "kernel/model/nodes.h"
#include "linux/slab.h"

namespace drydock {
namespace {

kobject* devices_root;

void release_device(kobject* kobj) {
  device* dev = kobj_to_dev(kobj);
  release_devres(*dev);
  auto* release = dev->release;
  if (!release && dev->type) release = dev->type->release;
  if (!release && dev->class_) release = dev->class_->dev_release;
  if (!WARN(!release, "device '%s' has no release() function", dev_name(dev))) release(dev);
}

const kobj_type kDeviceType{release_device, &kDeviceSysfsOps};

int settle_name(device& dev) {
  if (dev.init_name) return dev_set_name(&dev, "%s", std::exchange(dev.init_name, nullptr));
  if (dev.kobj.name) return 0;
  return dev.bus && dev.bus->dev_name ? dev_set_name(&dev, "%s%u", dev.bus->dev_name, dev.id)
                                      : -EINVAL;
}

// A class device stands in a directory named for its class, unless its parent is one too.
int add_to_tree(device& dev) {
  kobject* above = dev.parent ? &dev.parent->kobj : devices_root;
  if (!dev.class_ || (dev.parent && dev.parent->class_))
    return kobject_add(&dev.kobj, above, nullptr);
  kobject* directory =
      get_directory(dev.class_->name, dev.parent ? above : find_child(devices_root, "virtual"));
  const int error = directory ? kobject_add(&dev.kobj, directory, nullptr) : -ENOMEM;
  kobject_put(directory);
  return error;
}

// Buses and classes list their devices by name, wherever those stand in the tree.
bool name_is_taken(const device& dev, const Subsystem* bus, const Subsystem* cls) {
  return (bus && bus->devices_kobj->sd->find(dev_name(&dev))) ||
         (cls && cls->kobj->sd->find(dev_name(&dev)));
}

}  // namespace

void init_device_model() {
  init_kobjects();
  get_directory("module", nullptr);
  devices_root = get_directory("devices", nullptr);
  get_directory("virtual", devices_root);
  get_directory("bus", nullptr);
  get_directory("class", nullptr);
  init_platform_bus();
}

void device_initialize(device* dev) {
  kobject_init(&dev->kobj, &kDeviceType);
  mutex_init(&dev->mutex);
  for (list_head* list : {&dev->devres_head, &dev->children, &dev->child_node, &dev->bus_node,
                          &dev->class_node, &dev->driver_node, &dev->deferred_node}) {
    INIT_LIST_HEAD(list);
  }
  init_runtime_pm(*dev);
}

int device_add(device* dev) {
  might_sleep();
  if (const int error = settle_name(*dev)) return error;
  Subsystem* bus = subsystem_of(dev->bus);
  Subsystem* cls = subsystem_of(dev->class_);
  if ((dev->bus && !bus) || (dev->class_ && !cls)) return -EINVAL;
  if (name_is_taken(*dev, bus, cls)) {
    dev_err(dev, "a device of this name is registered already\n");
    return -EEXIST;
  }
  if (const int error = add_to_tree(*dev)) return error;
  if (const int error = publish(*dev)) {
    kobject_del(&dev->kobj);
    return error;
  }
  if (get_device(dev->parent)) list_add_tail(&dev->child_node, &dev->parent->children);
  if (cls) list_add_tail(&dev->class_node, &cls->devices);
  add_to_sleep_order(*dev);
  if (bus) {
    list_add_tail(&dev->bus_node, &bus->devices);
    device_attach(dev);
  }
  return 0;
}

int device_register(device* dev) {
  device_initialize(dev);
  return device_add(dev);
}

void device_del(device* dev) {
  might_sleep();
  if (WARN(!device_is_registered(dev), "device_del() of a device that is not registered")) return;
  for (list_head* node : {&dev->child_node, &dev->class_node, &dev->bus_node}) list_del_init(node);
  withdraw(*dev);
  device_release_driver(dev);
  forget_deferred(*dev);
  remove_from_sleep_order(*dev);
  stop_runtime_pm(*dev);
  release_devres(*dev);
  kobject_del(&dev->kobj);
  put_device(dev->parent);
}

void device_unregister(device* dev) {
  device_del(dev);
  put_device(dev);
}

device* root_device_register(const char* name) {
  auto* dev = static_cast<device*>(kzalloc(sizeof(device), GFP_KERNEL));
  if (!dev) return error_pointer(-ENOMEM);
  dev->init_name = name;
  dev->release = [](device* gone) { kfree(gone); };
  const int error = device_register(dev);
  if (!error) return dev;
  put_device(dev);
  return error_pointer(error);
}

void root_device_unregister(device* dev) { device_unregister(dev); }

device* get_device(device* dev) {
  if (!dev) return nullptr;
  kobject_get(&dev->kobj);
  notify(event::Referenced{dev, 1, "a device"});
  return dev;
}

void put_device(device* dev) {
  if (!dev) return;
  notify(event::Referenced{dev, -1});
  kobject_put(&dev->kobj);
}

int dev_set_name(device* dev, const char* name, ...) {
  return kobject_set_name(&dev->kobj, "%s", FORMAT_ARGUMENTS(name).c_str());
}

const char* dev_driver_string(const device* dev) {
  if (dev->driver) return dev->driver->name;
  return dev->bus ? dev->bus->name : dev->class_ ? dev->class_->name : "";
}

void dev_printk(const char* level, const device* dev, const char* fmt, ...) {
  const std::string text = FORMAT_ARGUMENTS(fmt);
  if (dev) {
    printk("%s%s %s: %s", level, dev_driver_string(dev), dev_name(dev), text.c_str());
  } else {
    printk("%s(NULL device *): %s", level, text.c_str());
  }
}

int device_set_wakeup_enable(device* dev, bool enable) {
  if (enable && !dev->power.can_wakeup) return -EINVAL;
  dev->power.should_wakeup = enable;
  return 0;
}

int device_init_wakeup(device* dev, bool enable) {
  device_set_wakeup_capable(dev, enable);
  return device_set_wakeup_enable(dev, enable);
}

}  // namespace drydock
