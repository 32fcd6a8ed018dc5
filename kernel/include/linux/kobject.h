/* The base class of the device model: a name, a place in a tree, and a reference count. */
#pragma once

#include "linux/kref.h"
#include "linux/list.h"
#include "linux/printk.h"
#include "linux/sysfs.h"

API_BEGIN
struct kobject;
struct kset;

struct kobj_type {
	/* Frees the struct that embeds the kobject, once its last reference has gone. */
	void (*release)(struct kobject *kobj);
	const struct sysfs_ops *sysfs_ops;
	const struct attribute_group **default_groups;
};

/* The attribute of a bare kobject, or of one whose type has kobj_sysfs_ops. */
struct kobj_attribute {
	struct attribute attr;
	ssize_t (*show)(struct kobject *kobj, struct kobj_attribute *attr, char *buf);
	ssize_t (*store)(struct kobject *kobj, struct kobj_attribute *attr, const char *buf,
			 size_t count);
};

extern const struct sysfs_ops kobj_sysfs_ops;
extern struct kobject *kernel_kobj; /* /sys/kernel */

enum kobject_action {
	KOBJ_ADD,
	KOBJ_REMOVE,
	KOBJ_CHANGE,
	KOBJ_MOVE,
	KOBJ_ONLINE,
	KOBJ_OFFLINE,
	KOBJ_BIND,
	KOBJ_UNBIND
};

/* No program listens, so an event is only counted, in /sys/kernel/uevent_seqnum. -EINVAL if the
 * kobject has no kset above it. */
int kobject_uevent(struct kobject *kobj, enum kobject_action action);

struct kobject {
	const char *name;
	struct list_head entry; /* Among the members of its kset. */
	struct kobject *parent;
	struct kset *kset;
	const struct kobj_type *ktype;
	struct kernfs_node *sd; /* Its directory in sysfs. */
	struct kref kref;
	unsigned int state_initialized : 1;
	unsigned int state_in_sysfs : 1;
};

/* A collection, which is also the default parent of its members. */
struct kset {
	struct list_head list;
	struct kobject kobj;
};

/* The kobject must be zeroed. From here on only kobject_put() may free it, even after an error. */
void kobject_init(struct kobject *kobj, const struct kobj_type *ktype);

/* Names it and puts it in the tree, holding its parent. -EEXIST if the name is taken there. */
__printf(3, 4) int kobject_add(struct kobject *kobj, struct kobject *parent, const char *name, ...);
__printf(4, 5) int kobject_init_and_add(struct kobject *kobj, const struct kobj_type *ktype,
					struct kobject *parent, const char *name, ...);
/* A bare kobject. NULL on failure. */
struct kobject *kobject_create_and_add(const char *name, struct kobject *parent);

/* Takes it out of the tree. The last kobject_put() does so if nobody has. */
void kobject_del(struct kobject *kobj);

/* Both take NULL. */
struct kobject *kobject_get(struct kobject *kobj);
void kobject_put(struct kobject *kobj);

/* For a kobject that is not in the tree. A '/' becomes '!'. */
__printf(2, 3) int kobject_set_name(struct kobject *kobj, const char *name, ...);
__printf(2, 0) int kobject_set_name_vargs(struct kobject *kobj, const char *name, va_list args);
static inline const char *kobject_name(const struct kobject *kobj) { return kobj->name; }

/* Its path from the root, to kfree(). */
char *kobject_get_path(const struct kobject *kobj, gfp_t gfp);

struct kset_uevent_ops;
struct kset *kset_create_and_add(const char *name, const struct kset_uevent_ops *ops,
				 struct kobject *parent);
void kset_unregister(struct kset *kset);
/* The member of that name, with a reference, or NULL. */
struct kobject *kset_find_obj(struct kset *kset, const char *name);
API_END
