/* Ready-made operations for files and file systems. Include linux/fs.h for these. */
#pragma once

#include "linux/fs.h"

API_BEGIN
int simple_open(struct inode *inode, struct file *file); /* private_data becomes i_private. */
int nonseekable_open(struct inode *inode, struct file *file);
int stream_open(struct inode *inode,
		struct file *file); /* read() and write() get a NULL position. */

loff_t noop_llseek(struct file *file, loff_t offset, int whence);
loff_t generic_file_llseek(struct file *file, loff_t offset, int whence);
loff_t default_llseek(struct file *file, loff_t offset, int whence);
loff_t fixed_size_llseek(struct file *file, loff_t offset, int whence, loff_t size);

/* read() and write() on a buffer of @available bytes. */
ssize_t simple_read_from_buffer(void __user *to, size_t size, loff_t *pos, const void *from,
				size_t available);
ssize_t simple_write_to_buffer(void *to, size_t available, loff_t *pos, const void __user *from,
			       size_t size);

/* Files that live in the page cache. */
ssize_t generic_file_read_iter(struct kiocb *request, struct iov_iter *to);
ssize_t generic_file_write_iter(struct kiocb *request, struct iov_iter *from);
int generic_file_mmap(struct file *file, struct vm_area_struct *vma);
int generic_file_fsync(struct file *file, loff_t start, loff_t end, int datasync);
int simple_setattr(struct mnt_idmap *idmap, struct dentry *dentry, struct iattr *change);
extern const struct address_space_operations ram_aops;

/* Directories that live in the dentry cache, where each entry has an extra reference. */
struct dentry *simple_lookup(struct inode *dir, struct dentry *dentry, unsigned int flags);
int simple_empty(struct dentry *dentry);
int simple_link(struct dentry *old, struct inode *dir, struct dentry *dentry);
int simple_unlink(struct inode *dir, struct dentry *dentry);
int simple_rmdir(struct inode *dir, struct dentry *dentry);
int simple_rename(struct mnt_idmap *idmap, struct inode *from_dir, struct dentry *from,
		  struct inode *to_dir, struct dentry *to, unsigned int flags);
int simple_statfs(struct dentry *dentry, struct kstatfs *result);
int generic_delete_inode(struct inode *inode);
extern const struct file_operations simple_dir_operations;
extern const struct inode_operations simple_dir_inode_operations;

/* Fills a root with files, each numbered by its index. A NULL name skips, and "" ends the list. */
struct tree_descr {
	const char *name;
	const struct file_operations *ops;
	int mode;
};
int simple_fill_super(struct super_block *sb, unsigned long magic, const struct tree_descr *files);
API_END
