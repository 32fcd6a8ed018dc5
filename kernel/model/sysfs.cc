// The files and links in a kobject's directory.
#include <filesystem>

#include "kernel/lib/format.h"
#include "kernel/model/nodes.h"
#include "linux/slab.h"
#include "linux/wait.h"

namespace drydock {
namespace {

int duplicate(const char* name) {
  pr_warn("sysfs: cannot create duplicate filename '%s'\n", name);
  return -EEXIST;
}

int add_attribute(kobject* kobj, kernfs_node& dir, const attribute* given, umode_t mode) {
  const sysfs_ops* ops = kobj->ktype->sysfs_ops;
  if (WARN(!ops, "kobject %s has attributes but no sysfs_ops", kobj->name)) return -EINVAL;
  kernfs_node* added = dir.add(given->name, S_IFREG | (mode & 0777));
  if (!added) return duplicate(given->name);
  auto* attr = const_cast<attribute*>(given);
  if (ops->show)
    added->show = [=](std::string& text) {
      return show_page(text, [=](char* buffer) { return ops->show(kobj, attr, buffer); });
    };
  if (ops->store)
    added->store = [=](const std::string& text) {
      return ops->store(kobj, attr, text.c_str(), text.size());
    };
  return 0;
}

int add_bytes(kobject* kobj, kernfs_node& dir, const bin_attribute* given, umode_t mode) {
  kernfs_node* added = dir.add(given->attr.name, S_IFREG | (mode & 0777));
  if (!added) return duplicate(given->attr.name);
  added->size = given->size;
  added->transfer = [kobj, attr = const_cast<bin_attribute*>(given)](
                        std::string& bytes, loff_t offset, bool writes) -> ssize_t {
    auto* move = writes ? attr->write : attr->read;
    if (!move) return -EIO;
    // The driver may hand the buffer to a device.
    auto* buffer = static_cast<char*>(kmemdup(bytes.data(), bytes.size(), GFP_KERNEL));
    if (!buffer) return -ENOMEM;
    const ssize_t moved = move(nullptr, kobj, attr, buffer, offset, bytes.size());
    bytes.assign(buffer, bytes.size());
    kfree(buffer);
    return moved;
  };
  return 0;
}

// Adds those of a group's files that are to be seen, and on failure takes them away again.
template <class Attribute>
int add_visible(kobject* kobj, kernfs_node& dir, Attribute** list,
                umode_t (*is_visible)(kobject*, Attribute*, int),
                int (*add)(kobject*, kernfs_node&, const Attribute*, umode_t)) {
  // A bin_attribute starts with its attribute.
  const auto base = [list](int i) { return reinterpret_cast<const attribute*>(list[i]); };
  for (int i = 0; list && list[i]; ++i) {
    const umode_t mode = is_visible ? is_visible(kobj, list[i], i) : base(i)->mode;
    if (const int error = mode || !is_visible ? add(kobj, dir, list[i], mode) : 0) {
      while (i--) dir.remove(base(i)->name);
      return error;
    }
  }
  return 0;
}

std::filesystem::path path_of(const kernfs_node& node) {
  return node.parent ? path_of(*node.parent) / node.name : "/";
}

int emit(char* buffer, int at, const std::string& text) {
  if (WARN(!buffer || offset_in_page(buffer) || at < 0 || at >= static_cast<int>(PAGE_SIZE),
           "sysfs_emit() needs the page that show() was given"))
    return 0;
  const size_t length = text.copy(buffer + at, PAGE_SIZE - 1 - at);
  buffer[at + length] = '\0';
  return static_cast<int>(length);
}

}  // namespace

const sysfs_ops kobj_sysfs_ops{
    [](kobject* kobj, attribute* attr, char* buffer) -> ssize_t {
      auto* whole = container_of(attr, kobj_attribute, attr);
      return whole->show ? whole->show(kobj, whole, buffer) : -EIO;
    },
    [](kobject* kobj, attribute* attr, const char* buffer, size_t count) -> ssize_t {
      auto* whole = container_of(attr, kobj_attribute, attr);
      return whole->store ? whole->store(kobj, whole, buffer, count) : -EIO;
    }};

int sysfs_create_file(kobject* kobj, const attribute* attr) {
  if (WARN(!kobj || !kobj->sd || !attr, "adds a file to a kobject that is not in sysfs"))
    return -EINVAL;
  return add_attribute(kobj, *kobj->sd, attr, attr->mode);
}

void sysfs_remove_file(kobject* kobj, const attribute* attr) {
  sysfs_remove_link(kobj, attr->name);
}

int sysfs_create_group(kobject* kobj, const attribute_group* group) {
  if (WARN(!kobj || !kobj->sd, "adds a group to a kobject that is not in sysfs")) return -EINVAL;
  kernfs_node* dir = group->name ? kobj->sd->add(group->name, S_IFDIR | 0755) : kobj->sd;
  if (!dir) return duplicate(group->name);
  int error = add_visible(kobj, *dir, group->attrs, group->is_visible, add_attribute);
  if (!error &&
      (error = add_visible(kobj, *dir, group->bin_attrs, group->is_bin_visible, add_bytes))) {
    for (attribute** attr = group->attrs; attr && *attr; ++attr) dir->remove((*attr)->name);
  }
  if (error && group->name) kobj->sd->remove(group->name);
  return error;
}

int sysfs_update_group(kobject* kobj, const attribute_group* group) {
  sysfs_remove_group(kobj, group);
  return sysfs_create_group(kobj, group);
}

int sysfs_create_bin_file(kobject* kobj, const bin_attribute* attr) {
  if (WARN(!kobj || !kobj->sd, "adds a file to a kobject that is not in sysfs")) return -EINVAL;
  return add_bytes(kobj, *kobj->sd, attr, attr->attr.mode);
}

void sysfs_remove_bin_file(kobject* kobj, const bin_attribute* attr) {
  sysfs_remove_file(kobj, &attr->attr);
}

int sysfs_chmod_file(kobject* kobj, const attribute* attr, umode_t mode) {
  kernfs_node* node = kobj->sd ? kobj->sd->find(attr->name) : nullptr;
  if (node) node->mode = S_IFREG | (mode & 0777);
  return node ? 0 : -ENOENT;
}

void sysfs_notify(kobject* kobj, const char* dir, const char* name) {
  kernfs_node* node = kobj->sd;
  for (const char* step : {dir, name}) node = node && step ? node->find(step) : node;
  if (node) ++node->changes;
  wake_up_all(&node_changed);
}

void sysfs_remove_group(kobject* kobj, const attribute_group* group) {
  if (group->name) return sysfs_remove_link(kobj, group->name);
  for (attribute** attr = group->attrs; attr && *attr; ++attr) sysfs_remove_file(kobj, *attr);
  for (bin_attribute** attr = group->bin_attrs; attr && *attr; ++attr)
    sysfs_remove_bin_file(kobj, *attr);
}

int sysfs_create_groups(kobject* kobj, const attribute_group** groups) {
  for (int i = 0; groups && groups[i]; ++i) {
    if (const int error = sysfs_create_group(kobj, groups[i])) {
      while (i--) sysfs_remove_group(kobj, groups[i]);
      return error;
    }
  }
  return 0;
}

void sysfs_remove_groups(kobject* kobj, const attribute_group** groups) {
  for (; groups && *groups; ++groups) sysfs_remove_group(kobj, *groups);
}

int sysfs_create_link(kobject* kobj, kobject* target, const char* name) {
  kernfs_node* dir = kobj ? kobj->sd : &sysfs_root();
  if (!dir || !target->sd) return -ENOENT;
  kernfs_node* link = dir->add(name, S_IFLNK | 0777);
  if (!link) return duplicate(name);
  link->show = [dir, weak = target->sd->weak_from_this()](std::string& text) {
    const auto to = weak.lock();
    if (!to || !to->parent) return -ENOENT;
    // Like Linux's, it always ends with the target's own name.
    const std::filesystem::path up = path_of(*to->parent).lexically_relative(path_of(*dir));
    text = up == "." ? to->name : (up / to->name).string();
    return 0;
  };
  return 0;
}

void sysfs_remove_link(kobject* kobj, const char* name) {
  if (kernfs_node* dir = kobj ? kobj->sd : &sysfs_root()) dir->remove(name);
}

int sysfs_emit(char* buf, const char* fmt, ...) { return emit(buf, 0, FORMAT_ARGUMENTS(fmt)); }
int sysfs_emit_at(char* buf, int at, const char* fmt, ...) {
  return emit(buf, at, FORMAT_ARGUMENTS(fmt));
}

}  // namespace drydock
