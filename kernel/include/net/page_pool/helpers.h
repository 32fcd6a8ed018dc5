/* A pool of receive pages that stay mapped for DMA and come back when the stack has done. */
#pragma once

#include "linux/dma-mapping.h"

#define PP_FLAG_DMA_MAP	     BIT(0) /* The pool maps its pages. */
#define PP_FLAG_DMA_SYNC_DEV BIT(1) /* It also syncs max_len bytes at offset before each use. */

API_BEGIN
struct napi_struct;
struct net_device;

struct page_pool_params {
	unsigned int flags;
	unsigned int order;
	unsigned int pool_size;
	int nid;
	struct device *dev;
	struct napi_struct *napi;
	struct net_device *netdev;
	enum dma_data_direction dma_dir;
	unsigned int max_len;
	unsigned int offset;
};

/* ERR_PTR() on failure. */
struct page_pool *page_pool_create(const struct page_pool_params *params);
/* The pool lasts until its last page has come back. Takes NULL too. */
void page_pool_destroy(struct page_pool *pool);

struct page *page_pool_alloc_pages(struct page_pool *pool, gfp_t gfp);

static inline struct page *page_pool_dev_alloc_pages(struct page_pool *pool)
{
	return page_pool_alloc_pages(pool, GFP_ATOMIC);
}

static inline dma_addr_t page_pool_get_dma_addr(const struct page *page) { return page->dma_addr; }

/* Gives a page back. The CPU has touched at most @sync_size bytes of it. */
void page_pool_put_page(struct page_pool *pool, struct page *page, unsigned int sync_size,
			bool in_napi);

static inline void page_pool_put_full_page(struct page_pool *pool, struct page *page, bool in_napi)
{
	page_pool_put_page(pool, page, UINT_MAX, in_napi);
}

static inline void page_pool_recycle_direct(struct page_pool *pool, struct page *page)
{
	page_pool_put_full_page(pool, page, true);
}

/* Without CONFIG_PAGE_POOL_STATS. */
static inline int page_pool_ethtool_stats_get_count(void) { return 0; }
static inline u8 *page_pool_ethtool_stats_get_strings(u8 *names) { return names; }
API_END
