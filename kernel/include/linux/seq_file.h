/* Files whose text is made record by record as it is read. */
#pragma once

#include "linux/fs.h"

#define SEQ_START_TOKEN ((void *)1)
#define SEQ_SKIP	1

API_BEGIN
struct seq_file {
	const struct seq_operations *op;
	const struct file *file;
	loff_t index; /* Of the next record. */
	void *KEYWORD(private);
};

/* start() and next() give a record, NULL at the end, or ERR_PTR(). stop() always follows start().
 */
struct seq_operations {
	void *(*start)(struct seq_file *seq, loff_t *index);
	void (*stop)(struct seq_file *seq, void *record);
	void *(*next)(struct seq_file *seq, void *record, loff_t *index);
	int (*show)(struct seq_file *seq, void *record);
};

int seq_open(struct file *file, const struct seq_operations *ops);
int single_open(struct file *file, int (*show)(struct seq_file *seq, void *unused), void *data);
ssize_t seq_read(struct file *file, char __user *buffer, size_t size, loff_t *pos);
loff_t seq_lseek(struct file *file, loff_t offset, int whence);
int seq_release(struct inode *inode, struct file *file);
#define single_release seq_release

__printf(2, 3) void seq_printf(struct seq_file *seq, const char *fmt, ...);
void seq_puts(struct seq_file *seq, const char *text);
void seq_putc(struct seq_file *seq, char letter);
int seq_write(struct seq_file *seq, const void *data, size_t size);
API_END

/* From STEM_show(), makes STEM_fops. The seq_file's private is the inode's. */
#define DEFINE_SHOW_ATTRIBUTE(stem)                                               \
	static int stem##_open(struct inode *inode, struct file *file)            \
	{                                                                         \
		return single_open(file, stem##_show, inode->i_private);          \
	}                                                                         \
	static const struct file_operations stem##_fops = { .owner = THIS_MODULE, \
							    .open = stem##_open,  \
							    .read = seq_read,     \
							    .llseek = seq_lseek,  \
							    .release = single_release }
