// Character device numbers, and the way from one to its driver.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "fs/devices/devices.h"
#include "fs/vfs.h"
#include "kernel/core/events.h"
#include "linux/cdev.h"
#include "linux/device.h"
#include "linux/slab.h"

namespace drydock {
namespace {

constexpr unsigned kMajors = 512;

struct Region {
  unsigned count;
  std::string name;
  cdev* whole = nullptr;  // From register_chrdev().
};
std::map<dev_t, Region> regions;
std::vector<cdev*> devices;

bool is_free(dev_t first, unsigned count) {
  return std::ranges::none_of(regions, [=](const auto& each) {
    return each.first < first + count && first < each.first + each.second.count;
  });
}

// In Linux's order. Zero if there is none.
unsigned free_major() {
  for (const auto& [highest, lowest] : {std::pair{254U, 234U}, {511U, 384U}}) {
    for (unsigned major = highest; major >= lowest; --major) {
      if (is_free(MKDEV(major, 0), MINORMASK + 1)) return major;
    }
  }
  return 0;
}

template <bool kOwnsMemory>
const kobj_type kCdevType{[](kobject* kobj) {
  kobject* parent = kobj->parent;
  if (kOwnsMemory) kfree(container_of(kobj, cdev, kobj));
  kobject_put(parent);
}};

// Its own module is held too, since the cdev is usually that module's global.
std::map<const file*, cdev*> openings;

int open_device(inode* node, file* opening) {
  const auto found = std::ranges::find_if(
      devices.rbegin(), devices.rend(),
      [node](const cdev* each) { return node->i_rdev - each->dev < each->count; });
  if (found == devices.rend() || !(*found)->ops || !try_module_get((*found)->owner)) return -ENXIO;
  openings[opening] = node->i_cdev = *found;
  kobject_get(&node->i_cdev->kobj);
  return hand_over(*opening, *node->i_cdev->ops);
}

}  // namespace

const file_operations kCharDeviceOps{.open = open_device};

int hand_over(file& opening, const file_operations& ops) {
  if (!try_module_get(ops.owner)) return -ENXIO;
  module_put(std::exchange(opening.f_op, &ops)->owner);
  return ops.open ? ops.open(opening.f_inode, &opening) : 0;
}

void release_char_device(const file& opened) {
  const auto opening = openings.extract(&opened);
  if (!opening) return;
  module* owner = opening.mapped()->owner;
  kobject_put(&opening.mapped()->kobj);
  module_put(owner);
}

std::string list_char_devices() {
  std::string text;
  for (const auto& [first, region] : regions)
    text += fmt::format("{:3} {}\n", MAJOR(first), region.name);
  return text;
}

int register_chrdev_region(dev_t first, unsigned count, const char* name) {
  might_sleep();
  if (MAJOR(first) >= kMajors || count > MINORMASK + 1) return -EINVAL;
  if (!is_free(first, count)) return -EBUSY;
  if (should_fail("a registration")) return -ENOMEM;
  const Region& region = regions[first] = {count, name};
  notify(event::Acquired{event::Acquired::kRegistration, &region, "a range of device numbers"});
  return 0;
}

int alloc_chrdev_region(dev_t* first, unsigned minor, unsigned count, const char* name) {
  if (minor > MINORMASK || count > MINORMASK + 1 - minor) return -EINVAL;
  const unsigned major = free_major();
  const int error = major ? register_chrdev_region(MKDEV(major, minor), count, name) : -EBUSY;
  if (!error) *first = MKDEV(major, minor);
  return error;
}

void unregister_chrdev_region(dev_t first, unsigned count) {
  const auto found = regions.find(first);
  if (found == regions.end() || found->second.count != count) return;
  notify(event::Released{&found->second});
  regions.erase(found);
}

int register_chrdev(unsigned major, const char* name, const file_operations* fops) {
  dev_t first = MKDEV(major, 0);
  int error =
      major ? register_chrdev_region(first, 256, name) : alloc_chrdev_region(&first, 0, 256, name);
  if (error) return error;
  cdev* whole = regions[first].whole = cdev_alloc();
  if (whole) {
    whole->owner = fops->owner;
    whole->ops = fops;
  }
  if (!(error = whole ? cdev_add(whole, first, 256) : -ENOMEM))
    return major ? 0 : static_cast<int>(MAJOR(first));
  unregister_chrdev(MAJOR(first), name);
  return error;
}

void unregister_chrdev(unsigned major, const char* /*name*/) {
  const auto found = regions.find(MKDEV(major, 0));
  if (found != regions.end() && found->second.whole) cdev_del(found->second.whole);
  unregister_chrdev_region(MKDEV(major, 0), 256);
}

void cdev_init(cdev* cdev, const file_operations* fops) {
  *cdev = {.ops = fops};
  kobject_init(&cdev->kobj, &kCdevType<false>);
}

cdev* cdev_alloc() {
  auto* made = static_cast<cdev*>(kzalloc(sizeof(cdev), GFP_KERNEL));
  if (made) kobject_init(&made->kobj, &kCdevType<true>);
  return made;
}

int cdev_add(cdev* cdev, dev_t first, unsigned count) {
  might_sleep();
  if (should_fail("a registration")) return -ENOMEM;
  cdev->dev = first;
  cdev->count = count;
  devices.push_back(cdev);
  kobject_get(cdev->kobj.parent);
  notify(event::Acquired{event::Acquired::kRegistration, cdev, "a character device"});
  return 0;
}

void cdev_del(cdev* cdev) {
  std::erase(devices, cdev);
  notify(event::Released{cdev});
  kobject_put(&cdev->kobj);
}

int cdev_device_add(cdev* cdev, device* dev) {
  if (dev->devt) {
    cdev->kobj.parent = &dev->kobj;
    if (const int error = cdev_add(cdev, dev->devt, 1)) return error;
  }
  const int error = device_add(dev);
  if (error && dev->devt) cdev_del(cdev);
  return error;
}

void cdev_device_del(cdev* cdev, device* dev) {
  device_del(dev);
  if (dev->devt) cdev_del(cdev);
}

}  // namespace drydock
