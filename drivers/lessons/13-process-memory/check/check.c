// SPDX-License-Identifier: GPL-2.0-only
/* A KUnit case has no address space, so each check runs in the process that reads its file. */
#include <linux/mman.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/sched.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

#include "../scratch.h"

#define SIZE (SCRATCH_PAGES * PAGE_SIZE)

/* Each gives what is wrong, or NULL. */
typedef const char *check_t(struct file *scratch, char __user *mapped);

static const char *check_kinds(struct file *scratch, char __user *mapped)
{
	unsigned long plain = vm_mmap(NULL, 0, SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, 0);

	if (scratch_classify(current->mm->brk - 1) != ADDRESS_HEAP)
		return "The byte just below mm->brk is in the heap.";
	if (scratch_classify((unsigned long)mapped + SIZE - 1) != ADDRESS_FILE)
		return "The last byte of a mapping of /dev/scratch is in a file's area.";
	if (scratch_classify(plain) != ADDRESS_ANONYMOUS)
		return "An area with no file that is not the heap is anonymous.";
	if (scratch_classify(0) != ADDRESS_UNMAPPED)
		return "Address 0 is in no area. find_vma() gives the next one; vma_lookup() does not.";
	return NULL;
}

static const char *check_faults(struct file *scratch, char __user *mapped)
{
	char __user *again = (void __user *)vm_mmap(scratch, 0, SIZE, PROT_READ, MAP_SHARED, 0);
	unsigned int before = scratch_pages_in_use();
	char byte;

	if (put_user('x', mapped + 3 * PAGE_SIZE) || put_user('y', mapped + 3 * PAGE_SIZE + 1))
		return "A store to the mapping failed, because the fault handler gave it no page.";
	if (get_user(byte, mapped + 9 * PAGE_SIZE) || byte)
		return "A page that nobody has written should read as zeros.";
	if (get_user(byte, again + 3 * PAGE_SIZE) || byte != 'x')
		return "A second mapping should get the same page as the first.";
	if (scratch_pages_in_use() != before + 2)
		return "Two pages were touched, so just two should have been added to pages[].";
	return NULL;
}

static const char *check_discard(struct file *scratch, char __user *mapped)
{
	char byte;

	if (put_user('x', mapped))
		return "A store to the mapping failed.";
	scratch_discard(scratch);
	if (get_user(byte, mapped) || byte)
		return "The process still reads the old page: the page table and the TLB still lead to it.";
	return check_faults(scratch, mapped);
}

static int run_check(struct seq_file *output, void *unused)
{
	struct file *scratch = filp_open("/dev/scratch", O_RDWR, 0);
	check_t *check = output->private;
	unsigned long mapped;

	if (IS_ERR(scratch))
		return PTR_ERR(scratch);
	mapped = vm_mmap(scratch, 0, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, 0);
	seq_printf(output, "%s\n", check(scratch, (char __user *)mapped) ?: "passed");
	return filp_close(scratch, NULL);
}

static struct proc_dir_entry *folder;

static int __init add_files(void)
{
	folder = proc_mkdir("check", NULL);
	proc_create_single_data("kinds", 0444, folder, run_check, check_kinds);
	proc_create_single_data("faults", 0444, folder, run_check, check_faults);
	proc_create_single_data("discard", 0444, folder, run_check, check_discard);
	return 0;
}
module_init(add_files);

static void __exit remove_files(void)
{
	proc_remove(folder);
}
module_exit(remove_files);

MODULE_DESCRIPTION("Checks a lesson");
MODULE_LICENSE("GPL");
