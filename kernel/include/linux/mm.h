/* Pages of DRAM, and the conversions between a page, its physical address and a pointer. */
#pragma once

#include "linux/gfp.h"
#include "linux/kernel.h"
#include "linux/list.h"
#include "linux/mm_types.h"
#include "linux/refcount.h"

#define PAGE_SHIFT		12
#define PAGE_SIZE		(1UL << PAGE_SHIFT)
#define PAGE_MASK		(~(PAGE_SIZE - 1))
#define PAGE_ALIGN(size)	ALIGN(size, PAGE_SIZE)
#define offset_in_page(pointer) ((unsigned long)(pointer) % PAGE_SIZE)
#define PFN_DOWN(address)	((address) >> PAGE_SHIFT)
#define PFN_UP(address)		PFN_DOWN((address) + PAGE_SIZE - 1)
#define PFN_PHYS(pfn)		((phys_addr_t)(pfn) << PAGE_SHIFT)

/* A kernel pointer is the physical address plus this. The pages' structs are at VMEMMAP_START. */
#define LINEAR_MAP_START ((unsigned long)0x400000000000ULL)
#define VMEMMAP_START	 ((unsigned long)0x400200000000ULL)
/* A pointer to coherent memory is 4 GiB and this much higher. */
#define __COHERENT_SKEW (1U << 26)

API_BEGIN
enum pageflags {
	PG_buddy,
	PG_slab,
	PG_head,
	PG_locked,
	PG_uptodate,
	PG_dirty,
	PG_reserved,
	PG_vmalloc
};

struct page {
	struct list_head lru; /* For whoever owns the page. */
	struct page *head;    /* The first page of a compound one; NULL in that page itself. */
	u16 flags;
	u8 order;
	atomic_t _refcount;
	union {
		struct { /* A slab. */
			struct kmem_cache *slab_cache;
			void *freelist;
			unsigned int inuse;
		};
		struct { /* A page of a file, and its number in that file. */
			struct address_space *mapping;
			unsigned long index;
		};
		struct { /* A page of a page pool. */
			unsigned long pp_magic;
			struct page_pool *pp;
			dma_addr_t dma_addr;
		};
	};
	unsigned long KEYWORD(private);
};

static inline struct page *pfn_to_page(unsigned long pfn)
{
	return (struct page *)VMEMMAP_START + pfn;
}

static inline unsigned long page_to_pfn(const struct page *page) { return page - pfn_to_page(0); }

static inline phys_addr_t page_to_phys(const struct page *page)
{
	return PFN_PHYS(page_to_pfn(page));
}

/* These work for memory from kmalloc() and the page allocator, not for stacks or globals. */
bool virt_addr_valid(const void *pointer);

static inline phys_addr_t virt_to_phys(const volatile void *pointer)
{
	u64 offset = (unsigned long)pointer - LINEAR_MAP_START;

	return offset - (offset >> 32) * __COHERENT_SKEW;
}

static inline void *phys_to_virt(phys_addr_t address)
{
	return (void *)(LINEAR_MAP_START + address);
}

static inline void *page_address(const struct page *page)
{
	return phys_to_virt(page_to_phys(page));
}

#define virt_to_page(pointer) pfn_to_page(PFN_DOWN(virt_to_phys((const void *)(pointer))))

static inline struct page *compound_head(struct page *page)
{
	return page->head ? page->head : page;
}

static inline struct page *virt_to_head_page(const void *pointer)
{
	return compound_head(virt_to_page(pointer));
}

static inline unsigned int compound_order(const struct page *page)
{
	return page->flags & BIT(PG_head) ? page->order : 0;
}

static inline unsigned long page_size(const struct page *page)
{
	return PAGE_SIZE << compound_order(page);
}

/* The least order that holds @size bytes. */
static inline int get_order(unsigned long size) { return fls_long((size - 1) / PAGE_SIZE); }

static inline int page_ref_count(const struct page *page) { return atomic_read(&page->_refcount); }
static inline void page_ref_add(struct page *page, int count)
{
	atomic_add(count, &page->_refcount);
}
static inline int page_count(struct page *page) { return page_ref_count(compound_head(page)); }
static inline void get_page(struct page *page) { atomic_inc(&compound_head(page)->_refcount); }
/* Frees the page with its last reference. Any context. */
void put_page(struct page *page);

unsigned long nr_free_pages(void);

bool is_vmalloc_addr(const void *pointer);
struct page *vmalloc_to_page(const void *pointer);
#define vmalloc_to_pfn(pointer) page_to_pfn(vmalloc_to_page(pointer))

static inline void SetPageReserved(struct page *page) { page->flags |= BIT(PG_reserved); }
static inline void ClearPageReserved(struct page *page) { page->flags &= ~BIT(PG_reserved); }
#define PAGE_ALIGNED(address) (offset_in_page(address) == 0)
API_END
