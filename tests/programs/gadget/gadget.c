// SPDX-License-Identifier: GPL-2.0
/* One page behind a cdev. At offset 0 it is mapped at once, and at the next page on a fault. */
#include <linux/cdev.h>
#include <linux/delay.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/mm.h>
#include <linux/poll.h>

#include "gadget.h"

static DECLARE_WAIT_QUEUE_HEAD(ringing);
static struct timer_list bell;
static bool rung;
static char *memory;
static int faults;
static dev_t number;
static struct cdev cdev;
static const struct class gadgets = { .name = "gadget" };

static void ring(struct timer_list *timer)
{
	rung = true;
	wake_up_interruptible(&ringing);
}

static ssize_t gadget_read(struct file *file, char __user *buffer, size_t size, loff_t *pos)
{
	return wait_event_interruptible(ringing, rung) ?: put_user(memory[0], buffer) ?: 1;
}

static __poll_t gadget_poll(struct file *file, poll_table *table)
{
	poll_wait(file, &ringing, table);
	return rung ? EPOLLIN : 0;
}

static long gadget_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct gadget_sum sum;

	switch (command) {
	case GADGET_ADD:
		if (copy_from_user(&sum, (void __user *)argument, sizeof(sum)))
			return -EFAULT;
		sum.total += sum.more;
		return copy_to_user((void __user *)argument, &sum, sizeof(sum)) ? -EFAULT : 0;
	case GADGET_RING_IN:
		return mod_timer(&bell, jiffies + msecs_to_jiffies(argument));
	case GADGET_FAULTS:
		return faults;
	default:
		return -ENOTTY;
	}
}

static vm_fault_t gadget_fault(struct vm_fault *fault)
{
	if (fault->pgoff != 1)
		return VM_FAULT_SIGBUS;
	msleep(20);
	faults++;
	fault->page = virt_to_page(memory);
	get_page(fault->page);
	return 0;
}

static const struct vm_operations_struct lazy = { .fault = gadget_fault };

static int gadget_mmap(struct file *file, struct vm_area_struct *vma)
{
	if (!vma->vm_pgoff)
		return remap_pfn_range(vma, vma->vm_start, page_to_pfn(virt_to_page(memory)),
				       PAGE_SIZE, vma->vm_page_prot);
	vma->vm_ops = &lazy;
	return 0;
}

static const struct file_operations fops = {
	.owner = THIS_MODULE,
	.read = gadget_read,
	.poll = gadget_poll,
	.unlocked_ioctl = gadget_ioctl,
#ifndef NO_COMPAT
	.compat_ioctl = compat_ptr_ioctl,
#endif
	.mmap = gadget_mmap,
};

static int __init gadget_init(void)
{
	memory = (char *)get_zeroed_page(GFP_KERNEL | __GFP_NOFAIL);
	timer_setup(&bell, ring, 0);
	cdev_init(&cdev, &fops);
	return alloc_chrdev_region(&number, 0, 1, "gadget") ?:
		       cdev_add(&cdev, number, 1)	    ?:
		       class_register(&gadgets)		    ?:
		       PTR_ERR_OR_ZERO(device_create(&gadgets, NULL, number, NULL, "gadget"));
}

static void __exit gadget_exit(void)
{
	device_destroy(&gadgets, number);
	class_unregister(&gadgets);
	cdev_del(&cdev);
	unregister_chrdev_region(number, 1);
	timer_delete_sync(&bell);
	free_page((unsigned long)memory);
}

module_init(gadget_init);
module_exit(gadget_exit);
MODULE_DESCRIPTION("A page behind a character device");
MODULE_LICENSE("GPL");
