/* Without CONFIG_HIGHMEM, every page has a kernel address already. */
#pragma once

#include "linux/mm.h"
#include "linux/preempt.h"

API_BEGIN
static inline void *kmap_local_page(struct page *page) { return page_address(page); }
static inline void kunmap_local(const void *address) {}

/* The caller must not sleep in between. */
static inline void *kmap_atomic(struct page *page)
{
	preempt_disable();
	return page_address(page);
}
static inline void kunmap_atomic(const void *address) { preempt_enable(); }

/* The data cache is physically tagged, so two mappings of a page always agree. */
static inline void flush_dcache_page(struct page *page) {}
API_END
