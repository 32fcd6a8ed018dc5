// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cdev.h>
#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#define NOTEPADS 2

struct notepad {
	struct mutex lock; /* For the next two. */
	size_t length;
	char text[64];
	struct cdev cdev;
};

static struct notepad notepads[NOTEPADS];
static dev_t first_number;

static int notepad_open(struct inode *inode, struct file *file)
{
#ifdef STARTING_POINT
	file->private_data = &notepads[0]; /* TASK 3 */
#else
	file->private_data = container_of(inode->i_cdev, struct notepad, cdev);
#endif
	return 0;
}

static ssize_t notepad_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	struct notepad *pad = file->private_data;

	if (size > sizeof(pad->text))
		return -ENOSPC;
	guard(mutex)(&pad->lock);
#ifdef STARTING_POINT
	memcpy(pad->text, from, size); /* TASK 1 */
#else
	if (copy_from_user(pad->text, from, size))
		return -EFAULT;
#endif
	pad->length = size;
	return size;
}

static ssize_t notepad_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct notepad *pad = file->private_data;

	guard(mutex)(&pad->lock);
#ifdef STARTING_POINT
	return 0; /* TASK 2 */
#else
	if (*pos >= pad->length)
		return 0;
	size = min_t(size_t, size, pad->length - *pos);
	if (copy_to_user(to, pad->text + *pos, size))
		return -EFAULT;
	*pos += size;
	return size;
#endif
}

static const struct file_operations notepad_fops = {
	.owner = THIS_MODULE,
	.open = notepad_open,
	.read = notepad_read,
	.write = notepad_write,
};

static const struct class notepad_class = { .name = "notepad" };

/* The cdev makes the number work, and the device makes its file appear in /dev. */
static int notepad_add(int index)
{
	struct notepad *pad = &notepads[index];
	int err;

	mutex_init(&pad->lock);
	cdev_init(&pad->cdev, &notepad_fops);
	err = cdev_add(&pad->cdev, first_number + index, 1);
	if (err)
		return err;
	err = PTR_ERR_OR_ZERO(
		device_create(&notepad_class, NULL, pad->cdev.dev, pad, "notepad%d", index));
	if (err)
		cdev_del(&pad->cdev);
	return err;
}

static void notepads_remove(int count)
{
	while (count--) {
		device_destroy(&notepad_class, first_number + count);
		cdev_del(&notepads[count].cdev);
	}
	class_unregister(&notepad_class);
	unregister_chrdev_region(first_number, NOTEPADS);
}

static int __init notepad_init(void)
{
	int i, err = alloc_chrdev_region(&first_number, 0, NOTEPADS, "notepad");

	if (err)
		return err;
	err = class_register(&notepad_class);
	if (err)
		unregister_chrdev_region(first_number, NOTEPADS);
	for (i = 0; !err && i < NOTEPADS; i++) {
		err = notepad_add(i);
		if (err)
			notepads_remove(i);
	}
	return err;
}
module_init(notepad_init);

static void __exit notepad_exit(void)
{
	notepads_remove(NOTEPADS);
}
module_exit(notepad_exit);

MODULE_DESCRIPTION("Lesson 7: a character device");
MODULE_LICENSE("GPL");
