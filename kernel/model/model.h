// What the parts of the device model share, and what it offers the layers above.
#pragma once

#include <string>
#include <vector>

#include "kernel/core/costs.h"
#include "linux/device.h"

namespace drydock {

// The kernel's state for a registered bus or class, whose own struct is const.
struct Subsystem {
  kobject* kobj = nullptr;
  kobject* devices_kobj = nullptr;
  kobject* drivers_kobj = nullptr;
  list_head devices = LIST_HEAD_INIT(devices);
  list_head drivers = LIST_HEAD_INIT(drivers);
};

// Null unless it is registered.
Subsystem* subsystem_of(const bus_type* bus);
Subsystem* subsystem_of(const class_* cls);

// A walk may sleep while the list changes, so it works on a copy that holds each device.
class HeldDevices {
 public:
  // Those after `start`, or all if that is null.
  HeldDevices(const list_head& list, list_head device::* node, const device* start = nullptr);
  HeldDevices(const HeldDevices&) = delete;
  HeldDevices& operator=(const HeldDevices&) = delete;
  ~HeldDevices();

  auto begin() const { return devices_.begin(); }
  auto end() const { return devices_.end(); }
  int visit(void* data, int (*visitor)(device*, void*)) const;
  device* find(const void* data, device_match_t match) const;

 private:
  std::vector<device*> devices_;
};

// With no reference. A null `parent` is the root.
kobject* find_child(const kobject* parent, const char* name);
// Finds the bare kobject of this name, or makes it. With a reference, or null.
kobject* get_directory(const char* name, kobject* parent);

void init_kobjects();
void init_device_model();
void init_platform_bus();

// These make and remove the files and links in sysfs.
extern const sysfs_ops kDeviceSysfsOps;
int publish(device& dev);
void withdraw(device& dev);
void publish(device_driver& driver);
void publish(const bus_type& bus);
void publish(const class_& cls);

// The devices that want a node in /dev, and who to tell when one comes or goes.
struct DeviceNode {
  std::string name;
  umode_t mode;
};
DeviceNode describe_node(const device& dev);
inline std::vector<const device*> numbered_devices;
inline void (*device_node_observer)(const device& dev, bool present);

// As a write to the driver's `bind` does. Gives the probe's error.
int bind_device(device& dev, device_driver& driver);

void release_devres(device& dev);
void forget_deferred(device& dev);

// Runs before every probe and may fail it. This is how the pin controller gets to set pins.
void set_probe_preparer(int (*prepare)(device* dev));

// Has `owner`'s drivers take over every device that they match from the drivers of `displaceable`.
void take_over_devices(const module* owner, bool (*displaceable)(const module*));
std::vector<const bus_type*> registered_buses();
std::vector<const class_*> registered_classes();

void init_runtime_pm(device& dev);
void stop_runtime_pm(device& dev);
void add_to_sleep_order(device& dev);
void remove_from_sleep_order(device& dev);

// Calls each bound device's shutdown(), users first.
void shut_down_devices();

// The callback in this slot of the device's type, class or bus, or failing those its driver.
template <class Callback>
Callback pm_callback(const device& dev, Callback dev_pm_ops::* slot) {
  const dev_pm_ops* ops = dev.type && dev.type->pm       ? dev.type->pm
                          : dev.class_ && dev.class_->pm ? dev.class_->pm
                          : dev.bus                      ? dev.bus->pm
                                                         : nullptr;
  if (ops && ops->*slot) return ops->*slot;
  return dev.driver && dev.driver->pm ? dev.driver->pm->*slot : nullptr;
}

// Suspends every device, sleeps until a wake-up interrupt or for `longest`, and resumes them.
// Returns 0, or the error with which a device refused.
int suspend_system(Time longest);

}  // namespace drydock
