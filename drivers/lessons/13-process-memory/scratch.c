// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cleanup.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched.h>

#include "scratch.h"

static DEFINE_MUTEX(pages_lock);
static struct page *pages[SCRATCH_PAGES];

enum address_kind scratch_classify(unsigned long address)
{
	enum address_kind kind = ADDRESS_UNMAPPED;
	struct mm_struct *mm = current->mm;
#ifdef STARTING_POINT

	mmap_read_lock(mm);
	/* TASK 1 */
#else
	struct vm_area_struct *vma;

	mmap_read_lock(mm);
	vma = vma_lookup(mm, address);
	if (vma && vma->vm_file)
		kind = ADDRESS_FILE;
	else if (vma && address >= mm->start_brk && address < mm->brk)
		kind = ADDRESS_HEAP;
	else if (vma)
		kind = ADDRESS_ANONYMOUS;
#endif
	mmap_read_unlock(mm);
	return kind;
}
EXPORT_SYMBOL_GPL(scratch_classify);

static vm_fault_t scratch_fault(struct vm_fault *vmf)
{
	if (vmf->pgoff >= SCRATCH_PAGES)
		return VM_FAULT_SIGBUS;
	guard(mutex)(&pages_lock);
#ifdef STARTING_POINT
	return VM_FAULT_SIGBUS; /* TASK 2 */
#else
	if (!pages[vmf->pgoff])
		pages[vmf->pgoff] = alloc_page(GFP_KERNEL | __GFP_ZERO);
	vmf->page = pages[vmf->pgoff];
	if (!vmf->page)
		return VM_FAULT_OOM;
	get_page(vmf->page);
	return 0;
#endif
}

static const struct vm_operations_struct scratch_vm_ops = {
	.fault = scratch_fault,
};

static int scratch_mmap(struct file *file, struct vm_area_struct *vma)
{
	vma->vm_ops = &scratch_vm_ops;
	return 0;
}

static void free_pages_in_use(void)
{
	int i;

	guard(mutex)(&pages_lock);
	for (i = 0; i < SCRATCH_PAGES; i++) {
		if (pages[i])
			put_page(pages[i]);
		pages[i] = NULL;
	}
}

void scratch_discard(struct file *file)
{
	free_pages_in_use();
#ifdef STARTING_POINT
	/* TASK 3 */
#else
	unmap_mapping_range(file->f_mapping, 0, 0, 1);
#endif
}
EXPORT_SYMBOL_GPL(scratch_discard);

unsigned int scratch_pages_in_use(void)
{
	unsigned int i, count = 0;

	guard(mutex)(&pages_lock);
	for (i = 0; i < SCRATCH_PAGES; i++)
		count += !!pages[i];
	return count;
}
EXPORT_SYMBOL_GPL(scratch_pages_in_use);

static const struct file_operations scratch_fops = {
	.owner = THIS_MODULE,
	.mmap = scratch_mmap,
};

static struct miscdevice scratch_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "scratch",
	.fops = &scratch_fops,
};

static int __init scratch_init(void)
{
	return misc_register(&scratch_device);
}
module_init(scratch_init);

static void __exit scratch_exit(void)
{
	misc_deregister(&scratch_device);
	free_pages_in_use();
}
module_exit(scratch_exit);

MODULE_DESCRIPTION("Lesson 13: a process's memory");
MODULE_LICENSE("GPL");
