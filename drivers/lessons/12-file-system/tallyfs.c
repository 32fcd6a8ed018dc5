// SPDX-License-Identifier: GPL-2.0-only
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/slab.h>

#define TALLY_MAGIC 0x74616c79

struct tally {
	atomic_t count;
};

static ssize_t tally_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
#ifdef STARTING_POINT
	static struct tally shared; /* TASK 2 */
	struct tally *tally = &shared;
#else
	struct tally *tally = file_inode(file)->i_sb->s_fs_info;
#endif
	char text[16];
	int length;

	if (*pos)
		return 0;
	length = scnprintf(text, sizeof(text), "%d\n", atomic_inc_return(&tally->count));
	return simple_read_from_buffer(to, size, pos, text, length);
}

static const struct file_operations tally_fops = {
	.owner = THIS_MODULE,
	.read = tally_read,
};

static int tally_fill_super(struct super_block *sb, void *options, int silent)
{
	/* The index is the inode's number, and 1 is the root's. */
	static const struct tree_descr files[] = { [2] = { "next", &tally_fops, 0444 }, { "" } };

#ifdef STARTING_POINT
	/* TASK 2 */
#else
	sb->s_fs_info = kzalloc(sizeof(struct tally), GFP_KERNEL);
	if (!sb->s_fs_info)
		return -ENOMEM;
#endif
	return simple_fill_super(sb, TALLY_MAGIC, files);
}

static struct dentry *tally_mount(struct file_system_type *type, int flags, const char *source,
				  void *options)
{
	return mount_nodev(type, flags, options, tally_fill_super);
}

static void tally_kill_sb(struct super_block *sb)
{
	kill_litter_super(sb);
#ifdef STARTING_POINT
	/* TASK 3 */
#else
	kfree(sb->s_fs_info);
#endif
}

static struct file_system_type tally_type __maybe_unused = {
	.owner = THIS_MODULE,
	.name = "tallyfs",
	.mount = tally_mount,
	.kill_sb = tally_kill_sb,
};

static int __init tally_init(void)
{
#ifdef STARTING_POINT
	return 0; /* TASK 1 */
#else
	return register_filesystem(&tally_type);
#endif
}
module_init(tally_init);

static void __exit tally_exit(void)
{
#ifdef STARTING_POINT
	/* TASK 1 */
#else
	unregister_filesystem(&tally_type);
#endif
}
module_exit(tally_exit);

MODULE_DESCRIPTION("Lesson 12: a file system");
MODULE_LICENSE("GPL");
