/* The files and links in a kobject's directory under /sys. */
#pragma once

#include "linux/stat.h"
#include "linux/types.h"

API_BEGIN
struct file;
struct kobject;

struct attribute {
	const char *name;
	umode_t mode;
};

/* A file of bytes. Its callbacks get at most a page, which lies within @size unless that is 0. */
struct bin_attribute {
	struct attribute attr;
	size_t size;
	void *KEYWORD(private);
	ssize_t (*read)(struct file *file, struct kobject *kobj, struct bin_attribute *attr,
			char *buf, loff_t offset, size_t count);
	ssize_t (*write)(struct file *file, struct kobject *kobj, struct bin_attribute *attr,
			 char *buf, loff_t offset, size_t count);
};

struct attribute_group {
	const char *name; /* Of a subdirectory for the files, or NULL. */
	/* Gives the mode of the file, or 0 to leave it out. */
	umode_t (*is_visible)(struct kobject *kobj, struct attribute *attr, int index);
	umode_t (*is_bin_visible)(struct kobject *kobj, struct bin_attribute *attr, int index);
	struct attribute **attrs;
	struct bin_attribute **bin_attrs;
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
int sysfs_create_bin_file(struct kobject *kobj, const struct bin_attribute *attr);
void sysfs_remove_bin_file(struct kobject *kobj, const struct bin_attribute *attr);
/* Asks is_visible() afresh. */
int sysfs_update_group(struct kobject *kobj, const struct attribute_group *group);
int sysfs_chmod_file(struct kobject *kobj, const struct attribute *attr, umode_t mode);
/* Wakes those who poll the file, which is in the subdirectory @dir unless that is NULL. */
void sysfs_notify(struct kobject *kobj, const char *dir, const char *name);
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
#define sysfs_bin_attr_init   sysfs_attr_init

#define __BIN_ATTR(file, permissions, reader, writer, bytes)            \
	{ .attr = { .name = __stringify(file), .mode = (permissions) }, \
	  .size = (bytes),                                              \
	  .read = (reader),                                             \
	  .write = (writer) }
#define BIN_ATTR(name, ...)	struct bin_attribute bin_attr_##name = __BIN_ATTR(name, __VA_ARGS__)
#define BIN_ATTR_RO(name, size) BIN_ATTR(name, 0444, name##_read, NULL, size)
#define BIN_ATTR_WO(name, size) BIN_ATTR(name, 0200, NULL, name##_write, size)
#define BIN_ATTR_RW(name, size) BIN_ATTR(name, 0644, name##_read, name##_write, size)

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
