/* A module's own files under /proc. A NULL parent is /proc itself, and a name may be a path. */
#pragma once

#include "linux/fs.h"

API_BEGIN
struct proc_dir_entry;
struct seq_file;

struct proc_ops {
	int (*proc_open)(struct inode *inode, struct file *file);
	ssize_t (*proc_read)(struct file *file, char __user *buffer, size_t size, loff_t *pos);
	ssize_t (*proc_write)(struct file *file, const char __user *buffer, size_t size,
			      loff_t *pos);
	loff_t (*proc_lseek)(struct file *file, loff_t offset, int whence);
	int (*proc_release)(struct inode *inode, struct file *file);
	long (*proc_ioctl)(struct file *file, unsigned int command, unsigned long argument);
};

/* These give NULL on failure. A @mode of 0 means 0444. */
struct proc_dir_entry *proc_mkdir(const char *name, struct proc_dir_entry *parent);
struct proc_dir_entry *proc_create_data(const char *name, umode_t mode,
					struct proc_dir_entry *parent, const struct proc_ops *ops,
					void *data);
struct proc_dir_entry *proc_create_single_data(const char *name, umode_t mode,
					       struct proc_dir_entry *parent,
					       int (*show)(struct seq_file *seq, void *unused),
					       void *data);
#define proc_create(name, mode, parent, ops) proc_create_data(name, mode, parent, ops, NULL)
#define proc_create_single(name, mode, parent, show) \
	proc_create_single_data(name, mode, parent, show, NULL)
void *pde_data(const struct inode *inode);

/* These wait for calls that are running, and release the files that are still open. */
void proc_remove(struct proc_dir_entry *entry);
void remove_proc_entry(const char *name, struct proc_dir_entry *parent);
API_END
