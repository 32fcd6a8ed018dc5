/* Dentries, which give inodes their names, and the mounts that join their trees into one. */
#pragma once

#include "linux/list.h"

#define MNT_READONLY 0x40

API_BEGIN
struct inode;
struct super_block;

struct qstr {
	u32 len;
	const unsigned char *name; /* Ends with a NUL. */
};

struct dentry {
	struct dentry *d_parent; /* Itself, for a root. */
	struct qstr d_name;
	struct inode *d_inode; /* NULL while the name does not exist. */
	struct super_block *d_sb;
	void *d_fsdata;
	unsigned int d_count;
	unsigned int d_mounts; /* How many mounts cover it. */
	bool d_hashed;	       /* Whether a walk can find it. */
	struct list_head d_children, d_sib;
};

struct dentry_operations {
	/* Gives 0 if a cached name must be looked up afresh. */
	int (*d_revalidate)(struct dentry *dentry, unsigned int flags);
	/* Gives 1 if the dentry should not stay cached once nothing holds it. */
	int (*d_delete)(const struct dentry *dentry);
};

struct vfsmount {
	struct dentry *mnt_root;
	struct super_block *mnt_sb;
	int mnt_flags;
	struct vfsmount *mnt_parent; /* Itself, for the root. */
	struct dentry *mnt_mountpoint;
	const char *mnt_devname;
	int mnt_count; /* The paths and mounts that hold it. */
	struct list_head mnt_list;
};

struct path {
	struct vfsmount *mnt;
	struct dentry *dentry;
};

static inline struct inode *d_inode(const struct dentry *dentry) { return dentry->d_inode; }
#define IS_ROOT(dentry) ((dentry) == (dentry)->d_parent)

/* Both take NULL. */
struct dentry *dget(struct dentry *dentry);
void dput(struct dentry *dentry);
void path_get(const struct path *path);
void path_put(const struct path *path);

/* These take over the caller's reference to @inode. */
struct dentry *d_make_root(struct inode *inode);
void d_instantiate(struct dentry *dentry, struct inode *inode);
/* Also lets walks find it. For lookup(), where a NULL @inode means that there is no such name. */
void d_add(struct dentry *dentry, struct inode *inode);

/* A child with no inode, which no walk finds yet. */
struct dentry *d_alloc_name(struct dentry *parent, const char *name);
void d_drop(struct dentry *dentry);
API_END
