// Buses and classes: registering them, and walking their devices and drivers.
#include <algorithm>
#include <list>

#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/model/model.h"
#include "linux/slab.h"

namespace drydock {
namespace {

template <class Owner>
class Registry {
 public:
  explicit Registry(const char* directory) : directory_(directory) {}

  Subsystem* find(const Owner* owner) {
    const auto found = std::ranges::find(members_, owner, &Member::owner);
    return found == members_.end() ? nullptr : &found->state;
  }

  int add(const Owner* owner) {
    might_sleep();
    kobject* directory = find_child(nullptr, directory_);
    if (find_child(directory, owner->name)) return -EEXIST;
    kobject* kobj =
        should_fail("a registration") ? nullptr : kobject_create_and_add(owner->name, directory);
    if (!kobj) return -ENOMEM;
    notify(event::Acquired{event::Acquired::kRegistration, owner, "a registered bus or class"});
    Member& added = members_.emplace_back();
    added.owner = owner;
    added.state.kobj = kobj;
    return 0;
  }

  void remove(const Owner* owner) {
    Subsystem* state = find(owner);
    if (!state) return;
    WARN(!list_empty(&state->devices) || !list_empty(&state->drivers),
         "%s %s is unregistered while it has devices or drivers", directory_, owner->name);
    // Whatever is left must not point into the entry that is about to go.
    list_del_init(&state->devices);
    list_del_init(&state->drivers);
    kobject_put(state->devices_kobj);
    kobject_put(state->drivers_kobj);
    kobject_del(state->kobj);
    kobject_put(state->kobj);
    notify(event::Released{owner});
    members_.remove_if([owner](const Member& each) { return each.owner == owner; });
  }

  std::vector<const Owner*> owners() const {
    std::vector<const Owner*> all;
    for (const Member& each : members_) all.push_back(each.owner);
    return all;
  }

 private:
  struct Member {
    const Owner* owner = nullptr;
    Subsystem state;
  };
  const char* directory_;
  std::list<Member> members_;
};

Registry<bus_type> buses("bus");
Registry<class_> classes("class");

}  // namespace

HeldDevices::HeldDevices(const list_head& list, list_head device::* node, const device* start) {
  for (list_head* at = start ? (start->*node).next : list.next; at != &list && !list_empty(at);
       at = at->next) {
    devices_.push_back(get_device(boost::intrusive::get_parent_from_member(at, node)));
  }
}

HeldDevices::~HeldDevices() { std::ranges::for_each(devices_, put_device); }

int HeldDevices::visit(void* data, int (*visitor)(device*, void*)) const {
  for (device* dev : devices_) {
    if (const int result = device_is_registered(dev) ? visitor(dev, data) : 0) return result;
  }
  return 0;
}

device* HeldDevices::find(const void* data, device_match_t match) const {
  const auto found = std::ranges::find_if(devices_, [=](device* dev) { return match(dev, data); });
  return found == devices_.end() ? nullptr : get_device(*found);
}

Subsystem* subsystem_of(const bus_type* bus) { return buses.find(bus); }
Subsystem* subsystem_of(const class_* cls) { return classes.find(cls); }
std::vector<const bus_type*> registered_buses() { return buses.owners(); }
std::vector<const class_*> registered_classes() { return classes.owners(); }

int bus_register(const bus_type* bus) {
  if (const int error = buses.add(bus)) return error;
  Subsystem& state = *subsystem_of(bus);
  state.drivers_kobj = kobject_create_and_add("drivers", state.kobj);
  state.devices_kobj = kobject_create_and_add("devices", state.kobj);
  publish(*bus);
  if (state.drivers_kobj && state.devices_kobj) return 0;
  buses.remove(bus);
  return -ENOMEM;
}

void bus_unregister(const bus_type* bus) { buses.remove(bus); }

int class_register(const class_* cls) {
  const int error = classes.add(cls);
  if (!error) publish(*cls);
  return error;
}

void class_unregister(const class_* cls) {
  if (!subsystem_of(cls)) return;
  classes.remove(cls);
  if (cls->class_release) cls->class_release(cls);
}

class_* class_create(const char* name) {
  auto* cls = static_cast<class_*>(kzalloc(sizeof(class_), GFP_KERNEL));
  if (!cls) return error_pointer(-ENOMEM);
  *cls = {.name = name, .class_release = [](const class_* gone) { kfree(gone); }};
  const int error = class_register(cls);
  if (!error) return cls;
  kfree(cls);
  return error_pointer(error);
}

void class_destroy(const class_* cls) { class_unregister(cls); }

device* device_create(const class_* cls, device* parent, dev_t devt, void* drvdata,
                      const char* name, ...) {
  return device_create_with_groups(cls, parent, devt, drvdata, nullptr, "%s",
                                   FORMAT_ARGUMENTS(name).c_str());
}

device* device_create_with_groups(const class_* cls, device* parent, dev_t devt, void* drvdata,
                                  const attribute_group** groups, const char* name, ...) {
  if (IS_ERR_OR_NULL(cls)) return error_pointer(-ENODEV);
  auto* dev = static_cast<device*>(kzalloc(sizeof(device), GFP_KERNEL));
  if (!dev) return error_pointer(-ENOMEM);
  device_initialize(dev);
  dev->class_ = cls;
  dev->parent = parent;
  dev->devt = devt;
  dev->groups = groups;
  dev->driver_data = drvdata;
  dev->release = [](device* gone) { kfree(gone); };
  int error = dev_set_name(dev, "%s", FORMAT_ARGUMENTS(name).c_str());
  if (!error) error = device_add(dev);
  if (!error) return dev;
  put_device(dev);
  return error_pointer(error);
}

void device_destroy(const class_* cls, dev_t devt) {
  device* dev = class_find_device(cls, nullptr, &devt, [](device* each, const void* wanted) -> int {
    return each->devt == *static_cast<const dev_t*>(wanted);
  });
  if (dev) device_unregister(dev);
  put_device(dev);
}

int bus_for_each_dev(const bus_type* bus, device* start, void* data, int (*visit)(device*, void*)) {
  const Subsystem* state = subsystem_of(bus);
  return state ? HeldDevices(state->devices, &device::bus_node, start).visit(data, visit) : -EINVAL;
}

int class_for_each_device(const class_* cls, const device* start, void* data,
                          int (*visit)(device*, void*)) {
  const Subsystem* state = subsystem_of(cls);
  return state ? HeldDevices(state->devices, &device::class_node, start).visit(data, visit)
               : -EINVAL;
}

int device_for_each_child(device* parent, void* data, int (*visit)(device*, void*)) {
  return HeldDevices(parent->children, &device::child_node).visit(data, visit);
}

device* bus_find_device(const bus_type* bus, device* start, const void* data,
                        device_match_t match) {
  const Subsystem* state = subsystem_of(bus);
  return state ? HeldDevices(state->devices, &device::bus_node, start).find(data, match) : nullptr;
}

device* class_find_device(const class_* cls, const device* start, const void* data,
                          device_match_t match) {
  const Subsystem* state = subsystem_of(cls);
  return state ? HeldDevices(state->devices, &device::class_node, start).find(data, match)
               : nullptr;
}

int bus_for_each_drv(const bus_type* bus, device_driver* start, void* data,
                     int (*visit)(device_driver*, void*)) {
  const Subsystem* state = subsystem_of(bus);
  if (!state) return -EINVAL;
  for (device_driver& driver : entries<&device_driver::bus_node>(state->drivers)) {
    if (const int result = start ? 0 : visit(&driver, data)) return result;
    if (&driver == start) start = nullptr;
  }
  return 0;
}

device* device_find_child(device* parent, void* data, int (*match)(device*, void*)) {
  for (device* child : HeldDevices(parent->children, &device::child_node)) {
    if (match(child, data)) return get_device(child);
  }
  return nullptr;
}

device* device_find_child_by_name(device* parent, const char* name) {
  return HeldDevices(parent->children, &device::child_node).find(name, device_match_name);
}

device* device_find_any_child(device* parent) {
  return HeldDevices(parent->children, &device::child_node).find(nullptr, device_match_any);
}

int device_match_any(device* /*dev*/, const void* /*unused*/) { return 1; }

int device_match_name(device* dev, const void* name) {
  return sysfs_streq(dev_name(dev), static_cast<const char*>(name));
}

int device_match_of_node(device* dev, const void* node) { return node && dev->of_node == node; }

}  // namespace drydock
