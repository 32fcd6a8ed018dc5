/* Flags that say how memory may be found, and the allocator of whole pages. */
#pragma once

#include "linux/types.h"

#define __GFP_DMA	     0x01U
#define __GFP_HIGHMEM	     0x02U
#define __GFP_DMA32	     0x04U
#define __GFP_HIGH	     0x20U
#define __GFP_IO	     0x40U
#define __GFP_FS	     0x80U
#define __GFP_ZERO	     0x100U
#define __GFP_DIRECT_RECLAIM 0x400U /* The caller can sleep. */
#define __GFP_KSWAPD_RECLAIM 0x800U
#define __GFP_NOWARN	     0x2000U
#define __GFP_NOFAIL	     0x8000U /* A sweep never makes it fail. */
#define __GFP_NORETRY	     0x10000U
#define __GFP_COMP	     0x40000U /* The pages share their first one's reference count. */

#define GFP_NOWAIT (__GFP_KSWAPD_RECLAIM | __GFP_NOWARN)
#define GFP_ATOMIC (__GFP_KSWAPD_RECLAIM | __GFP_HIGH)
#define GFP_NOIO   (__GFP_KSWAPD_RECLAIM | __GFP_DIRECT_RECLAIM)
#define GFP_NOFS   (GFP_NOIO | __GFP_IO)
#define GFP_KERNEL (GFP_NOFS | __GFP_FS)
#define GFP_DMA	   __GFP_DMA
#define GFP_DMA32  __GFP_DMA32

#define MAX_PAGE_ORDER 10
#define NUMA_NO_NODE   (-1)

API_BEGIN
struct page;

static inline bool gfpflags_allow_blocking(gfp_t gfp) { return gfp & __GFP_DIRECT_RECLAIM; }

/* 2^@order contiguous pages, aligned to their size, with one reference. NULL or 0 on failure. */
struct page *alloc_pages(gfp_t gfp, unsigned int order);
unsigned long __get_free_pages(gfp_t gfp, unsigned int order);

/* These drop that reference. */
void __free_pages(struct page *page, unsigned int order);
void free_pages(unsigned long address, unsigned int order);
API_END

#define alloc_page(gfp)	     alloc_pages(gfp, 0)
#define __get_free_page(gfp) __get_free_pages(gfp, 0)
#define get_zeroed_page(gfp) __get_free_page((gfp) | __GFP_ZERO)
#define __free_page(page)    __free_pages(page, 0)
#define free_page(address)   free_pages(address, 0)
