// How devices, drivers, buses and classes appear in sysfs.
#include <fmt/core.h>

#include <algorithm>

#include "kernel/model/managed.h"
#include "kernel/model/model.h"
#include "kernel/model/nodes.h"
#include "linux/slab.h"

namespace drydock {
namespace {

// `Attribute`'s callbacks take the owner, and for some kinds the attribute too.
template <class Attribute, class Owner>
int add_file(kobject* kobj, Owner* owner, const Attribute* given) {
  if (!kobj || !kobj->sd) return -EINVAL;
  kernfs_node* added = kobj->sd->add(given->attr.name, S_IFREG | given->attr.mode);
  if (!added) return -EEXIST;
  const auto call = [owner, given](auto callback, auto... rest) -> ssize_t {
    if (!callback) return -EIO;
    if constexpr (std::is_same_v<Attribute, class_attribute>) {
      return callback(owner, given, rest...);
    } else {
      return callback(owner, rest...);
    }
  };
  added->show = [=](std::string& text) {
    return show_page(text, [=](char* buffer) { return call(given->show, buffer); });
  };
  added->store = [=](const std::string& text) {
    return call(given->store, text.c_str(), text.size());
  };
  return 0;
}

template <class Attribute, class Owner>
void add_groups(kobject* kobj, Owner* owner, const attribute_group** groups) {
  for (; groups && *groups; ++groups) {
    kobject place{.sd =
                      (*groups)->name ? kobj->sd->add((*groups)->name, S_IFDIR | 0755) : kobj->sd};
    for (int i = 0; (*groups)->attrs && (*groups)->attrs[i]; ++i) {
      attribute* attr = (*groups)->attrs[i];
      if (!(*groups)->is_visible || (*groups)->is_visible(kobj, attr, i))
        add_file(&place, owner, container_of(attr, Attribute, attr));
    }
  }
}

template <class Owner>
kobject* directory_of(const Owner* owner) {
  const Subsystem* state = subsystem_of(owner);
  return state ? state->kobj : nullptr;
}

// Acts on the device of the driver's bus that is named, if `action` takes it.
template <int (*kAction)(device&, device_driver&)>
ssize_t act_on_named(device_driver* driver, const char* name, size_t count) {
  device* dev = bus_find_device_by_name(driver->bus, nullptr, name);
  const int error = dev ? kAction(*dev, *driver) : -ENODEV;
  put_device(dev);
  return error ? error : static_cast<ssize_t>(count);
}

int unbind(device& dev, device_driver& driver) {
  if (dev.driver != &driver) return -ENODEV;
  device_release_driver(&dev);
  return 0;
}

const driver_attribute kBind{{"bind", 0200}, nullptr, act_on_named<bind_device>};
const driver_attribute kUnbind{{"unbind", 0200}, nullptr, act_on_named<unbind>};

std::string uevent_text(const device& dev) {
  std::string text;
  if (dev.devt)
    text = fmt::format("MAJOR={}\nMINOR={}\nDEVNAME={}\n", MAJOR(dev.devt), MINOR(dev.devt),
                       describe_node(dev).name);
  if (dev.type && dev.type->name) text += fmt::format("DEVTYPE={}\n", dev.type->name);
  return dev.driver ? text + fmt::format("DRIVER={}\n", dev.driver->name) : text;
}

struct ManagedGroup {
  device* dev;
  const attribute_group* group;
  void release() const { sysfs_remove_group(&dev->kobj, group); }
};

}  // namespace

const sysfs_ops kDeviceSysfsOps{
    [](kobject* kobj, attribute* attr, char* buffer) -> ssize_t {
      auto* whole = container_of(attr, device_attribute, attr);
      return whole->show ? whole->show(kobj_to_dev(kobj), whole, buffer) : -EIO;
    },
    [](kobject* kobj, attribute* attr, const char* buffer, size_t count) -> ssize_t {
      auto* whole = container_of(attr, device_attribute, attr);
      return whole->store ? whole->store(kobj_to_dev(kobj), whole, buffer, count) : -EIO;
    }};

DeviceNode describe_node(const device& dev) {
  DeviceNode node{dev_name(&dev), 0};
  std::ranges::replace(node.name, '!', '/');
  if (const char* name =
          dev.class_ && dev.class_->devnode ? dev.class_->devnode(&dev, &node.mode) : nullptr) {
    node.name = name;
    kfree(name);
  }
  if (!node.mode) node.mode = 0600;
  return node;
}

int publish(device& dev) {
  for (const attribute_group** groups :
       {dev.class_ ? dev.class_->dev_groups : nullptr, dev.type ? dev.type->groups : nullptr,
        dev.groups, dev.bus ? dev.bus->dev_groups : nullptr}) {
    if (const int error = sysfs_create_groups(&dev.kobj, groups)) return error;
  }
  add_text_file(*dev.kobj.sd, "uevent", [&dev] { return uevent_text(dev); });
  if (dev.devt)
    add_text_file(*dev.kobj.sd, "dev",
                  [&dev] { return fmt::format("{}:{}\n", MAJOR(dev.devt), MINOR(dev.devt)); });
  if (kobject* subsystem = dev.class_ ? directory_of(dev.class_) : directory_of(dev.bus))
    sysfs_create_link(&dev.kobj, subsystem, "subsystem");
  if (dev.class_ && dev.parent) sysfs_create_link(&dev.kobj, &dev.parent->kobj, "device");
  if (dev.class_) sysfs_create_link(directory_of(dev.class_), &dev.kobj, dev_name(&dev));
  if (dev.bus) sysfs_create_link(subsystem_of(dev.bus)->devices_kobj, &dev.kobj, dev_name(&dev));
  if (dev.devt) numbered_devices.push_back(&dev);
  if (dev.devt && device_node_observer) device_node_observer(dev, true);
  return 0;
}

void withdraw(device& dev) {
  if (std::erase(numbered_devices, &dev) && device_node_observer) device_node_observer(dev, false);
  if (kobject* members = directory_of(dev.class_)) sysfs_remove_link(members, dev_name(&dev));
  if (const Subsystem* bus = subsystem_of(dev.bus))
    sysfs_remove_link(bus->devices_kobj, dev_name(&dev));
}

void publish(device_driver& driver) {
  add_groups<driver_attribute>(driver.kobj, &driver, driver.bus->drv_groups);
  add_groups<driver_attribute>(driver.kobj, &driver, driver.groups);
  if (driver.suppress_bind_attrs) return;
  driver_create_file(&driver, &kBind);
  driver_create_file(&driver, &kUnbind);
}

void publish(const bus_type& bus) {
  add_groups<bus_attribute>(directory_of(&bus), &bus, bus.bus_groups);
}
void publish(const class_& cls) {
  add_groups<class_attribute>(directory_of(&cls), &cls, cls.class_groups);
}

int device_create_file(device* dev, const device_attribute* attr) {
  return dev ? sysfs_create_file(&dev->kobj, &attr->attr) : 0;
}

void device_remove_file(device* dev, const device_attribute* attr) {
  if (dev) sysfs_remove_file(&dev->kobj, &attr->attr);
}

int devm_device_add_group(device* dev, const attribute_group* group) {
  const int error = sysfs_create_group(&dev->kobj, group);
  return error ? error : manage(dev, ManagedGroup{dev, group});
}

int driver_create_file(const device_driver* drv, const driver_attribute* attr) {
  return add_file(drv->kobj, const_cast<device_driver*>(drv), attr);
}
int bus_create_file(const bus_type* bus, bus_attribute* attr) {
  return add_file(directory_of(bus), bus, attr);
}
int class_create_file(const class_* cls, const class_attribute* attr) {
  return add_file(directory_of(cls), cls, attr);
}

void driver_remove_file(const device_driver* drv, const driver_attribute* attr) {
  if (drv->kobj) sysfs_remove_file(drv->kobj, &attr->attr);
}

void bus_remove_file(const bus_type* bus, bus_attribute* attr) {
  if (kobject* dir = directory_of(bus)) sysfs_remove_file(dir, &attr->attr);
}

void class_remove_file(const class_* cls, const class_attribute* attr) {
  if (kobject* dir = directory_of(cls)) sysfs_remove_file(dir, &attr->attr);
}

}  // namespace drydock
