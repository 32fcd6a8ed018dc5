

#include <fmt/core.h>

#include "fs/devices/devices.h"
#include "kernel/core/entries.h"
#include "linux/cdev.h"
#include "linux/miscdevice.h"
#include "linux/slab.h"

namespace drydock {
namespace {

LIST_HEAD(registered);

miscdevice* find_minor(int minor) {
  for (miscdevice& each : entries<&miscdevice::list>(registered)) {
    if (each.minor == minor) return &each;
  }
  return nullptr;
}

int open_misc(inode* node, file* opening) {
  miscdevice* misc = find_minor(static_cast<int>(iminor(node)));
  if (!misc || !misc->fops) return -ENODEV;
  opening->private_data = misc;
  return hand_over(*opening, *misc->fops);
}

char* name_node(const device* dev, umode_t* mode) {
  const miscdevice& misc = *find_minor(MINOR(dev->devt));
  if (mode && misc.mode) *mode = misc.mode;
  return kstrdup(misc.nodename, GFP_KERNEL);
}

const file_operations kMiscOps{.open = open_misc};
const class_ kMiscClass{.name = "misc", .devnode = name_node};

}  // namespace

void init_misc_devices() {
  static cdev every_minor;
  class_register(&kMiscClass);
  register_chrdev_region(MKDEV(MISC_MAJOR, 0), MINORMASK + 1, "misc");
  cdev_init(&every_minor, &kMiscOps);
  cdev_add(&every_minor, MKDEV(MISC_MAJOR, 0), MINORMASK + 1);
}

std::string list_misc_devices() {
  std::string text;
  for (const miscdevice& each : entries<&miscdevice::list>(registered))
    text += fmt::format("{:3} {}\n", each.minor, each.name);
  return text;
}

int misc_register(miscdevice* misc) {
  const int asked = misc->minor;
  int minor = asked;
  if (asked == MISC_DYNAMIC_MINOR) {
    while (find_minor(++minor)) {
    }
  }
  if (find_minor(minor)) return -EBUSY;
  misc->minor = minor;
  list_add(&misc->list, &registered);
  misc->this_device = device_create_with_groups(&kMiscClass, misc->parent, MKDEV(MISC_MAJOR, minor),
                                                misc, misc->groups, "%s", misc->name);
  if (!IS_ERR(misc->this_device)) return 0;
  list_del_init(&misc->list);
  misc->minor = asked;
  return PTR_ERR_OR_ZERO(misc->this_device);
}

void misc_deregister(miscdevice* misc) {
  if (WARN(find_minor(misc->minor) != misc, "deregisters a misc device that is not registered"))
    return;
  device_unregister(misc->this_device);
  list_del_init(&misc->list);
  if (misc->minor > MISC_DYNAMIC_MINOR) misc->minor = MISC_DYNAMIC_MINOR;
}

}  // namespace drydock
