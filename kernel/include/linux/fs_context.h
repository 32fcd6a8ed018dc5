/* A mount on its way: options come to a file system one at a time, and then it gives its root. */
#pragma once

#include "linux/fs.h"

#define ENOPARAM 519 /* From parse_param(): the option is not one of this file system's. */

API_BEGIN

enum fs_context_purpose {
	FS_CONTEXT_FOR_MOUNT,
	FS_CONTEXT_FOR_SUBMOUNT,
	FS_CONTEXT_FOR_RECONFIGURE
};
enum fs_value_type { fs_value_is_undefined, fs_value_is_flag, fs_value_is_string };

struct fs_parameter {
	const char *key;
	enum fs_value_type type;
	char *string; /* From kmalloc(). To keep it, set this to NULL. */
	size_t size;
};

struct fs_context {
	const struct fs_context_operations *ops;
	struct file_system_type *fs_type;
	void *fs_private;
	struct dentry *root;
	const char *source;
	void *s_fs_info; /* Moves to a new superblock. */
	unsigned int sb_flags;
	enum fs_context_purpose purpose;
};

struct fs_context_operations {
	void (*free)(struct fs_context *fc);
	int (*parse_param)(struct fs_context *fc, struct fs_parameter *param);
	/* Sets @root, by way of one of the get_tree_*() functions. */
	int (*get_tree)(struct fs_context *fc);
	/* For a remount, where @root is set already. */
	int (*reconfigure)(struct fs_context *fc);
};

/* A new superblock for each mount, one for all mounts, and one for each block device. */
int get_tree_nodev(struct fs_context *fc,
		   int (*fill)(struct super_block *sb, struct fs_context *fc));
int get_tree_single(struct fs_context *fc,
		    int (*fill)(struct super_block *sb, struct fs_context *fc));
int get_tree_bdev(struct fs_context *fc,
		  int (*fill)(struct super_block *sb, struct fs_context *fc));

API_END

/* These log after the file system's name, and the second gives -EINVAL. */
#define errorfc(fc, format, ...) pr_err("%s: " format "\n", (fc)->fs_type->name, ##__VA_ARGS__)
#define invalfc(fc, format, ...) (errorfc(fc, format, ##__VA_ARGS__), -EINVAL)
