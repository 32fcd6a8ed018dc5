/* The virtual file system: its objects, and the tables of operations that bring them to life. */
#pragma once

#include "linux/dcache.h"
#include "linux/err.h"
#include "linux/fcntl.h"
#include "linux/ioctl.h"
#include "linux/kdev_t.h"
#include "linux/mm.h"
#include "linux/mutex.h"
#include "linux/stat.h"
#include "linux/time64.h"
#include "linux/uio.h"

#define FMODE_READ   0x1U
#define FMODE_WRITE  0x2U
#define FMODE_LSEEK  0x4U
#define FMODE_PREAD  0x8U
#define FMODE_PWRITE 0x10U
#define FMODE_OPENED 0x80000U
#define FMODE_STREAM 0x200000U /* It has no position. */

#define SB_RDONLY	 0x1UL
#define FS_REQUIRES_DEV	 0x1
#define ATTR_SIZE	 0x8U
#define MAX_LFS_FILESIZE ((loff_t)U32_MAX << PAGE_SHIFT)

#ifdef __cplusplus
#include <dirent.h>
#else
#define DT_UNKNOWN 0
#define DT_DIR	   4
#define DT_REG	   8
#define DT_LNK	   10
#endif

API_BEGIN
struct delayed_call;
struct folio;
struct fs_context;
struct fs_parameter_spec;
struct mnt_idmap;
struct module;
struct poll_table_struct;
struct writeback_control;

typedef unsigned int fmode_t, __poll_t;
typedef u64 sector_t;
typedef void *fl_owner_t;

/* The cached pages of one file. linux/pagemap.h has the functions. */
struct address_space {
	struct inode *host;
	const struct address_space_operations *a_ops;
	unsigned long nrpages;
	struct page_index *i_pages;
};

struct address_space_operations {
	/* Fills it, marks it up to date and unlocks it. Without this, new pages hold zeros. */
	int (*read_folio)(struct file *file, struct folio *folio);
	/* Stores it and unlocks it. Without this, the cache is the file's only home. */
	int (*writepage)(struct page *page, struct writeback_control *control);
};

/* A file, whatever its names. */
struct inode {
	umode_t i_mode;
	unsigned long i_ino;
	unsigned int i_nlink;
	dev_t i_rdev;
	loff_t i_size;
	struct timespec64 i_mtime;
	const struct inode_operations *i_op;
	const struct file_operations *i_fop;
	struct super_block *i_sb;
	struct address_space *i_mapping;
	struct address_space i_data;
	struct mutex i_rwsem; /* Held over a write or a change of size. */
	atomic_t i_count;
	struct list_head i_sb_list;
	union {
		struct cdev *i_cdev;
		struct pipe_inode_info *i_pipe;
	};
	void *i_private;
};

/* One opening of a file. */
struct file {
	const struct file_operations *f_op;
	struct path f_path;
	struct inode *f_inode;
	struct address_space *f_mapping;
	unsigned int f_flags;
	fmode_t f_mode;
	loff_t f_pos;
	long f_count;
	void *private_data;
};

/* One file system, however many times it is mounted. */
struct super_block {
	struct file_system_type *s_type;
	const struct super_operations *s_op;
	const struct dentry_operations *s_d_op;
	struct dentry *s_root;
	dev_t s_dev;
	struct block_device *s_bdev;
	unsigned long s_flags;
	unsigned long s_magic;
	unsigned long s_blocksize;
	unsigned char s_blocksize_bits;
	u32 s_time_gran;
	loff_t s_maxbytes;
	int s_active;
	struct mutex s_names_lock; /* Held over every operation on a directory. */
	struct list_head s_inodes, s_list;
	void *s_fs_info;
	/* Of pages in the cache, and of a ramfs's files. A limit of 0 is none. */
	struct quota {
		unsigned long used, limit;
	} s_pages, s_files;
};

struct kiocb {
	struct file *ki_filp;
	loff_t ki_pos;
};

struct dir_context {
	bool (*actor)(struct dir_context *context, const char *name, int length, loff_t pos,
		      u64 ino, unsigned int type);
	loff_t pos;
};

struct iattr {
	unsigned int ia_valid;
	loff_t ia_size;
};

struct kstatfs {
	long f_type, f_bsize;
	u64 f_blocks, f_bfree, f_bavail;
	long f_namelen;
};

struct file_operations {
	struct module *owner; /* Held while the file is open. */
	loff_t (*llseek)(struct file *file, loff_t offset, int whence);
	ssize_t (*read)(struct file *file, char __user *buffer, size_t size, loff_t *pos);
	ssize_t (*write)(struct file *file, const char __user *buffer, size_t size, loff_t *pos);
	ssize_t (*read_iter)(struct kiocb *request, struct iov_iter *to);
	ssize_t (*write_iter)(struct kiocb *request, struct iov_iter *from);
	int (*iterate_shared)(struct file *file, struct dir_context *context);
	__poll_t (*poll)(struct file *file, struct poll_table_struct *table);
	long (*unlocked_ioctl)(struct file *file, unsigned int command, unsigned long argument);
	long (*compat_ioctl)(struct file *file, unsigned int command, unsigned long argument);
	int (*mmap)(struct file *file, struct vm_area_struct *vma);
	int (*open)(struct inode *inode, struct file *file);
	/* flush() runs at every close(), and release() when the last user has gone. */
	int (*flush)(struct file *file, fl_owner_t owner);
	int (*release)(struct inode *inode, struct file *file);
	int (*fsync)(struct file *file, loff_t start, loff_t end, int datasync);
};

/*
 * 32-bit programs reach only compat_ioctl(). This one calls unlocked_ioctl(), and suits commands
 * whose structs hold no long and no pointer.
 */
long compat_ptr_ioctl(struct file *file, unsigned int command, unsigned long argument);

struct inode_operations {
	struct dentry *(*lookup)(struct inode *dir, struct dentry *dentry, unsigned int flags);
	const char *(*get_link)(struct dentry *dentry, struct inode *inode,
				struct delayed_call *done);
	int (*create)(struct mnt_idmap *idmap, struct inode *dir, struct dentry *dentry,
		      umode_t mode, bool exclusive);
	int (*link)(struct dentry *old, struct inode *dir, struct dentry *dentry);
	int (*unlink)(struct inode *dir, struct dentry *dentry);
	int (*symlink)(struct mnt_idmap *idmap, struct inode *dir, struct dentry *dentry,
		       const char *target);
	int (*mkdir)(struct mnt_idmap *idmap, struct inode *dir, struct dentry *dentry,
		     umode_t mode);
	int (*rmdir)(struct inode *dir, struct dentry *dentry);
	int (*mknod)(struct mnt_idmap *idmap, struct inode *dir, struct dentry *dentry,
		     umode_t mode, dev_t dev);
	int (*rename)(struct mnt_idmap *idmap, struct inode *from_dir, struct dentry *from,
		      struct inode *to_dir, struct dentry *to, unsigned int flags);
	int (*setattr)(struct mnt_idmap *idmap, struct dentry *dentry, struct iattr *change);
};

struct super_operations {
	int (*drop_inode)(struct inode *inode);
	void (*evict_inode)(struct inode *inode); /* Its last reference has gone. */
	void (*put_super)(struct super_block *sb);
	int (*sync_fs)(struct super_block *sb, int wait);
	int (*statfs)(struct dentry *dentry, struct kstatfs *result);
};

struct file_system_type {
	const char *name;
	int fs_flags;
	int (*init_fs_context)(struct fs_context *fc); /* See linux/fs_context.h. */
	const struct fs_parameter_spec *parameters;
	/* The older way: gives the root to mount, by way of one of the mount_*() functions. */
	struct dentry *(*mount)(struct file_system_type *type, int flags, const char *source,
				void *options);
	void (*kill_sb)(struct super_block *sb);
	struct module *owner;
};

int register_filesystem(struct file_system_type *type); /* -EBUSY if the name is taken. */
int unregister_filesystem(struct file_system_type *type);

/* A new superblock for each mount, one for all mounts, and one for each block device. */
typedef int (*fill_super_t)(struct super_block *sb, void *options, int silent);
struct dentry *mount_nodev(struct file_system_type *type, int flags, void *options,
			   fill_super_t fill);
struct dentry *mount_single(struct file_system_type *type, int flags, void *options,
			    fill_super_t fill);
void kill_anon_super(struct super_block *sb);
/* For a file system whose files are dentries with an extra reference each. */
void kill_litter_super(struct super_block *sb);
int sync_filesystem(struct super_block *sb);

/* It has one link and one reference. */
struct inode *new_inode(struct super_block *sb);
unsigned int get_next_ino(void);
void init_special_inode(struct inode *inode, umode_t mode, dev_t dev);
struct timespec64 simple_inode_init_ts(struct inode *inode);
void iput(struct inode *inode);
static inline void ihold(struct inode *inode) { atomic_inc(&inode->i_count); }
static inline void inc_nlink(struct inode *inode) { inode->i_nlink++; }
static inline void drop_nlink(struct inode *inode) { inode->i_nlink--; }
static inline void set_nlink(struct inode *inode, unsigned int count) { inode->i_nlink = count; }
static inline void inode_lock(struct inode *inode) { mutex_lock(&inode->i_rwsem); }
static inline void inode_unlock(struct inode *inode) { mutex_unlock(&inode->i_rwsem); }
static inline loff_t i_size_read(const struct inode *inode) { return inode->i_size; }
static inline void i_size_write(struct inode *inode, loff_t size) { inode->i_size = size; }
static inline unsigned int imajor(const struct inode *inode) { return MAJOR(inode->i_rdev); }
static inline unsigned int iminor(const struct inode *inode) { return MINOR(inode->i_rdev); }
static inline struct inode *file_inode(const struct file *file) { return file->f_inode; }

static inline struct file *get_file(struct file *file)
{
	file->f_count++;
	return file;
}
void fput(struct file *file);

/* Files for the kernel's own use. Reading and writing need the file's _iter operations. */
struct file *filp_open(const char *name, int flags, umode_t mode); /* ERR_PTR() on failure. */
int filp_close(struct file *file, fl_owner_t owner);
ssize_t kernel_read(struct file *file, void *buffer, size_t size, loff_t *pos);
ssize_t kernel_write(struct file *file, const void *buffer, size_t size, loff_t *pos);

/* For iterate_shared(). False means that the reader has had enough. */
static inline bool dir_emit(struct dir_context *context, const char *name, int length, u64 ino,
			    unsigned int type)
{
	return context->actor(context, name, length, context->pos, ino, type);
}
bool dir_emit_dots(struct file *file, struct dir_context *context);

/* Character device numbers. A @major of 0 asks for a free one, which register_chrdev() returns. */
int register_chrdev_region(dev_t first, unsigned int count, const char *name);
int alloc_chrdev_region(dev_t *first, unsigned int minor, unsigned int count, const char *name);
void unregister_chrdev_region(dev_t first, unsigned int count);
int register_chrdev(unsigned int major, const char *name, const struct file_operations *fops);
void unregister_chrdev(unsigned int major, const char *name);
API_END

#include "linux/fs/library.h"
