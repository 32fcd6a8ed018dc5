/* A process's address space, and how a driver puts memory into it. */
#pragma once

#include "linux/types.h"

/* User addresses lie below this, as with CONFIG_VMSPLIT_2G. */
#define TASK_SIZE 0x7f000000UL

#define VM_READ	      0x1UL
#define VM_WRITE      0x2UL
#define VM_EXEC	      0x4UL
#define VM_SHARED     0x8UL
#define VM_MAYREAD    0x10UL /* What mprotect() may allow. */
#define VM_MAYWRITE   0x20UL
#define VM_MAYEXEC    0x40UL
#define VM_MAYSHARE   0x80UL
#define VM_PFNMAP     0x400UL /* The mapping holds no reference to its pages. */
#define VM_IO	      0x4000UL
#define VM_DONTCOPY   0x20000UL
#define VM_DONTEXPAND 0x40000UL
#define VM_DONTDUMP   0x4000000UL
#define VM_MIXEDMAP   0x10000000UL

#define VM_FAULT_OOM	 0x1U
#define VM_FAULT_SIGBUS	 0x2U
#define VM_FAULT_SIGSEGV 0x40U
#define VM_FAULT_NOPAGE	 0x100U /* The handler has mapped the page itself. */
#define VM_FAULT_ERROR	 (VM_FAULT_OOM | VM_FAULT_SIGBUS | VM_FAULT_SIGSEGV)

#define FAULT_FLAG_WRITE 0x1U

API_BEGIN
struct address_space;
struct file;
struct page;

typedef unsigned long pgoff_t, vm_flags_t;
typedef unsigned int vm_fault_t;

/* Whether a mapping goes round the data cache. */
typedef struct {
	bool uncached;
} pgprot_t;

static inline pgprot_t pgprot_noncached(pgprot_t prot)
{
	prot.uncached = true;
	return prot;
}
#define pgprot_writecombine pgprot_noncached
#define pgprot_device	    pgprot_noncached

struct mm_struct {
	struct list_head mmap; /* Its areas, in order of address. */
	int map_count;
	u32 *pgd; /* The first-level page table, in DRAM. */
	unsigned long mmap_base;
	unsigned long start_brk, brk;
	unsigned long total_vm, rss; /* Pages that are mapped, and that are present. */
};

/* A run of pages with one source and one set of rights. */
struct vm_area_struct {
	unsigned long vm_start, vm_end;
	struct mm_struct *vm_mm;
	pgprot_t vm_page_prot;
	vm_flags_t vm_flags;
	const struct vm_operations_struct *vm_ops;
	pgoff_t vm_pgoff;
	struct file *vm_file;
	void *vm_private_data;
	struct list_head vm_node;
};

struct vm_fault {
	struct vm_area_struct *vma;
	pgoff_t pgoff;
	unsigned long address;
	unsigned int flags;
	struct page *page; /* The handler's answer, with a reference for the mapping. */
};

struct vm_operations_struct {
	/* Runs when an area is copied or split, but not for mmap() itself. */
	void (*open)(struct vm_area_struct *vma);
	void (*close)(struct vm_area_struct *vma);
	vm_fault_t (*fault)(struct vm_fault *vmf);
};

static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}
static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}
#define vma_pages(vma) (((vma)->vm_end - (vma)->vm_start) >> PAGE_SHIFT)

/* The first area that ends above @address, and the area that holds it. NULL if there is none. */
struct vm_area_struct *find_vma(struct mm_struct *mm, unsigned long address);
struct vm_area_struct *vma_lookup(struct mm_struct *mm, unsigned long address);

/* For a driver's mmap(): maps physical memory or registers, which the driver must keep alive. */
int remap_pfn_range(struct vm_area_struct *vma, unsigned long address, unsigned long pfn,
		    unsigned long size, pgprot_t prot);
#define io_remap_pfn_range remap_pfn_range
/* Maps one page, and takes a reference to it. -EBUSY if the address has one. */
int vm_insert_page(struct vm_area_struct *vma, unsigned long address, struct page *page);

/* These keep the process's other threads from changing its areas. Locking sleeps. */
void mmap_read_lock(struct mm_struct *mm);
void mmap_read_unlock(struct mm_struct *mm);

/*
 * Takes part of a file out of every process's page table and the TLB; a @size of 0 is all the rest.
 * Pages that a private mapping has written stay, unless @even_cows.
 */
void unmap_mapping_range(struct address_space *mapping, loff_t start, loff_t size, int even_cows);

/* mmap() and munmap() for the running process. The first gives an address or a negative errno. */
unsigned long vm_mmap(struct file *file, unsigned long address, unsigned long size,
		      unsigned long prot, unsigned long flags, unsigned long offset);
int vm_munmap(unsigned long address, size_t size);
API_END
