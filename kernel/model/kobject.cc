#include "linux/kobject.h"

#include <algorithm>
#include <map>

#include "kernel/core/entries.h"
#include "kernel/lib/format.h"
#include "kernel/model/model.h"
#include "kernel/model/nodes.h"
#include "linux/slab.h"

namespace drydock {
namespace {

// A kobject's directory outlives its parent's if that is removed first.
struct Place {
  kobject* kobj;
  std::shared_ptr<kernfs_node> directory;
};
std::map<std::pair<const kobject*, std::string>, Place> tree;
u64 events_sent;

const kobj_type kBareType{[](kobject* kobj) { kfree(kobj); }, &kobj_sysfs_ops};
const kobj_type kSetType{[](kobject* kobj) { kfree(container_of(kobj, kset, kobj)); },
                         &kobj_sysfs_ops};

int set_name(kobject& kobj, std::string name) {
  std::ranges::replace(name, '/', '!');
  const char* copy = kstrdup(name.c_str(), GFP_KERNEL);
  if (!copy) return -ENOMEM;
  kfree(std::exchange(kobj.name, copy));
  return 0;
}

int add(kobject& kobj, kobject* parent, const char* format, va_list arguments) {
  if (WARN(!kobj.state_initialized, "kobject_add() without kobject_init()")) return -EINVAL;
  if (const int error = kobject_set_name_vargs(&kobj, format, arguments)) return error;
  if (WARN(!kobj.name || !*kobj.name, "adds a kobject that has no name")) return -EINVAL;
  if (!parent && kobj.kset) parent = &kobj.kset->kobj;
  kernfs_node* above = parent ? parent->sd : &sysfs_root();
  if (!above) return -ENOENT;
  if (!(kobj.sd = above->add(kobj.name, S_IFDIR | 0755))) {
    pr_err("kobject: there is already a '%s' in the same place\n", kobj.name);
    return -EEXIST;
  }
  tree[{parent, kobj.name}] = {&kobj, kobj.sd->shared_from_this()};
  kobj.parent = kobject_get(parent);
  if (kobj.kset) {
    kobject_get(&kobj.kset->kobj);
    list_add_tail(&kobj.entry, &kobj.kset->list);
  }
  kobj.state_in_sysfs = true;
  const int error = sysfs_create_groups(&kobj, kobj.ktype->default_groups);
  if (error) kobject_del(&kobj);
  return error;
}

// Returns the parent, whose reference the caller drops.
kobject* take_out(kobject& kobj) {
  if (!kobj.state_in_sysfs) return nullptr;
  kobj.state_in_sysfs = false;
  const auto place = tree.extract({kobj.parent, kobj.name});
  if (const kernfs_node* directory = std::exchange(kobj.sd, nullptr); directory->parent)
    directory->parent->remove(directory->name);
  if (kobj.kset) {
    list_del_init(&kobj.entry);
    kobject_put(&kobj.kset->kobj);
  }
  return std::exchange(kobj.parent, nullptr);
}

void release(kref* count) {
  kobject* kobj = container_of(count, kobject, kref);
  kobject* parent = take_out(*kobj);
  const char* name = kobj->name;
  if (kobj->ktype->release) kobj->ktype->release(kobj);
  kfree(name);
  kobject_put(parent);
}

std::string path_of(const kobject* kobj) {
  return kobj ? path_of(kobj->parent) + "/" + kobj->name : "";
}

}  // namespace

kobject* kernel_kobj;

void init_kobjects() {
  kernel_kobj = get_directory("kernel", nullptr);
  add_text_file(*kernel_kobj->sd, "uevent_seqnum",
                [] { return std::to_string(events_sent) + "\n"; });
}

int kobject_uevent(kobject* kobj, kobject_action /*action*/) {
  while (kobj && !kobj->kset && kobj->ktype->sysfs_ops != &kDeviceSysfsOps) kobj = kobj->parent;
  if (kobj) ++events_sent;
  return kobj ? 0 : -EINVAL;
}

void kobject_init(kobject* kobj, const kobj_type* ktype) {
  if (WARN(!ktype, "kobject_init() needs a ktype")) return;
  WARN(kobj->state_initialized, "kobject_init() of a kobject that is already in use");
  kref_init(&kobj->kref);
  INIT_LIST_HEAD(&kobj->entry);
  kobj->ktype = ktype;
  kobj->state_initialized = true;
  kobj->state_in_sysfs = false;
}

int kobject_set_name_vargs(kobject* kobj, const char* name, va_list args) {
  return name ? set_name(*kobj, vformat(name, args)) : 0;
}

int kobject_set_name(kobject* kobj, const char* name, ...) {
  return set_name(*kobj, FORMAT_ARGUMENTS(name));
}

int kobject_add(kobject* kobj, kobject* parent, const char* name, ...) {
  va_list arguments;
  va_start(arguments, name);
  const int error = add(*kobj, parent, name, arguments);
  va_end(arguments);
  return error;
}

int kobject_init_and_add(kobject* kobj, const kobj_type* ktype, kobject* parent, const char* name,
                         ...) {
  kobject_init(kobj, ktype);
  return kobject_add(kobj, parent, "%s", FORMAT_ARGUMENTS(name).c_str());
}

kobject* kobject_create_and_add(const char* name, kobject* parent) {
  auto* kobj = static_cast<kobject*>(kzalloc(sizeof(kobject), GFP_KERNEL));
  if (!kobj || !kobject_init_and_add(kobj, &kBareType, parent, "%s", name)) return kobj;
  kobject_put(kobj);
  return nullptr;
}

void kobject_del(kobject* kobj) {
  if (kobj) kobject_put(take_out(*kobj));
}

kobject* kobject_get(kobject* kobj) {
  if (kobj) kref_get(&kobj->kref);
  return kobj;
}

void kobject_put(kobject* kobj) {
  if (kobj) kref_put(&kobj->kref, release);
}

char* kobject_get_path(const kobject* kobj, gfp_t gfp) {
  return kstrdup(path_of(kobj).c_str(), gfp);
}

kset* kset_create_and_add(const char* name, const kset_uevent_ops* /*ops*/, kobject* parent) {
  auto* set = static_cast<kset*>(kzalloc(sizeof(kset), GFP_KERNEL));
  if (!set) return nullptr;
  INIT_LIST_HEAD(&set->list);
  if (!kobject_init_and_add(&set->kobj, &kSetType, parent, "%s", name)) return set;
  kobject_put(&set->kobj);
  return nullptr;
}

void kset_unregister(kset* kset) {
  if (!kset) return;
  kobject_del(&kset->kobj);
  kobject_put(&kset->kobj);
}

kobject* kset_find_obj(kset* kset, const char* name) {
  for (kobject& member : entries<&kobject::entry>(kset->list)) {
    if (std::strcmp(member.name, name) == 0) return kobject_get(&member);
  }
  return nullptr;
}

kobject* find_child(const kobject* parent, const char* name) {
  const auto found = tree.find({parent, name});
  return found == tree.end() ? nullptr : found->second.kobj;
}

kobject* get_directory(const char* name, kobject* parent) {
  kobject* found = find_child(parent, name);
  return found ? kobject_get(found) : kobject_create_and_add(name, parent);
}

}  // namespace drydock
