/* Files under /sys/kernel/debug. A NULL parent is that directory, and one that is an error is
 * passed on. */
#pragma once

#include "linux/seq_file.h"

API_BEGIN
struct dentry *debugfs_create_dir(const char *name, struct dentry *parent);
/* @data becomes the inode's i_private. Once the file is removed, calls on it give -EIO. */
struct dentry *debugfs_create_file(const char *name, umode_t mode, struct dentry *parent,
				   void *data, const struct file_operations *fops);
#define debugfs_create_file_unsafe debugfs_create_file

/* Removes all below it too. Takes NULL and errors. */
void debugfs_remove(struct dentry *dentry);
#define debugfs_remove_recursive debugfs_remove

/* A variable, in decimal, in hexadecimal, or as Y or N. */
void debugfs_create_u8(const char *name, umode_t mode, struct dentry *parent, u8 *value);
void debugfs_create_u16(const char *name, umode_t mode, struct dentry *parent, u16 *value);
void debugfs_create_u32(const char *name, umode_t mode, struct dentry *parent, u32 *value);
void debugfs_create_u64(const char *name, umode_t mode, struct dentry *parent, u64 *value);
void debugfs_create_x32(const char *name, umode_t mode, struct dentry *parent, u32 *value);
void debugfs_create_bool(const char *name, umode_t mode, struct dentry *parent, bool *value);
API_END
