/*
 * Memory for large buffers, a whole number of pages at a time. Only the CPU may use it: it cannot
 * be mapped for DMA. All of these sleep, and the allocators give NULL on failure.
 */
#pragma once

#include "linux/slab.h"

API_BEGIN
void *__vmalloc(unsigned long size, gfp_t gfp);
static inline void *vmalloc(unsigned long size) { return __vmalloc(size, GFP_KERNEL); }
static inline void *vzalloc(unsigned long size) { return __vmalloc(size, GFP_KERNEL | __GFP_ZERO); }
static inline void *vmalloc_array(size_t count, size_t size)
{
	return vmalloc(size_mul(count, size));
}
static inline void *vcalloc(size_t count, size_t size) { return vzalloc(size_mul(count, size)); }
#define vmalloc_node(size, node) vmalloc(size)
#define vzalloc_node(size, node) vzalloc(size)
#define vmalloc_32		 vmalloc
/* Zeroed, and fit for remap_vmalloc_range(). */
void *vmalloc_user(unsigned long size);
/* Takes NULL too. It may also be called in an interrupt. */
void vfree(const void *area);

/* For a file's mmap(): fills @vma with the area's pages, from number @first on. 0 or an errno. */
int remap_vmalloc_range(struct vm_area_struct *vma, void *area, unsigned long first);
API_END
