/* The files and links in a kobject's directory under /sys. */
#pragma once

#include "linux/stat.h"
#include "linux/types.h"

API_BEGIN
struct kobject;

struct attribute {
	const char *name;
	umode_t mode;
};

struct attribute_group {
	const char *name; /* Of a subdirectory for the files, or NULL. */
	/* Gives the mode of the file, or 0 to leave it out. */
	umode_t (*is_visible)(struct kobject *kobj, struct attribute *attr, int index);
	struct attribute **attrs;
};

/* show() fills one page. store() gets at most a page, ended by a NUL. Both give a count or an
 * error. */
struct sysfs_ops {
	ssize_t (*show)(struct kobject *kobj, struct attribute *attr, char *buf);
	ssize_t (*store)(struct kobject *kobj, struct attribute *attr, const char *buf,
			 size_t count);
};

/* Creating gives -EEXIST if the name is taken. Removing waits for callbacks that are running. */
int sysfs_create_file(struct kobject *kobj, const struct attribute *attr);
void sysfs_remove_file(struct kobject *kobj, const struct attribute *attr);
int sysfs_create_group(struct kobject *kobj, const struct attribute_group *group);
void sysfs_remove_group(struct kobject *kobj, const struct attribute_group *group);
/* The list ends with NULL, and may itself be NULL. */
int sysfs_create_groups(struct kobject *kobj, const struct attribute_group **groups);
void sysfs_remove_groups(struct kobject *kobj, const struct attribute_group **groups);
int sysfs_create_link(struct kobject *kobj, struct kobject *target, const char *name);
void sysfs_remove_link(struct kobject *kobj, const char *name);

/* For show(): these format into its page, and give the length that they wrote. */
__printf(2, 3) int sysfs_emit(char *buf, const char *fmt, ...);
__printf(3, 4) int sysfs_emit_at(char *buf, int at, const char *fmt, ...);
API_END

#define sysfs_attr_init(attr) ((void)(attr))

#define __ATTR(file, permissions, reader, writer)                       \
	{ .attr = { .name = __stringify(file), .mode = (permissions) }, \
	  .show = (reader),                                             \
	  .store = (writer) }
#define __ATTR_RO(file)		   __ATTR(file, 0444, file##_show, NULL)
#define __ATTR_WO(file)		   __ATTR(file, 0200, NULL, file##_store)
#define __ATTR_RW(file)		   __ATTR(file, 0644, file##_show, file##_store)
#define __ATTR_RO_MODE(file, mode) __ATTR(file, mode, file##_show, NULL)
#define __ATTR_RW_MODE(file, mode) __ATTR(file, mode, file##_show, file##_store)
#define __ATTR_NULL                     \
	{                               \
		.attr = {.name = NULL } \
	}

/* From STEM_attrs, these make STEM_group and the list STEM_groups. */
#define __ATTRIBUTE_GROUPS(stem) \
	static const struct attribute_group *stem##_groups[] = { &stem##_group, NULL }
#define ATTRIBUTE_GROUPS(stem)                                                        \
	static const struct attribute_group stem##_group = { .attrs = stem##_attrs }; \
	__ATTRIBUTE_GROUPS(stem)
