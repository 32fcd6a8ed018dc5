/* Small blocks of coherent DMA memory, all of one size. */
#pragma once

#include "linux/dma-mapping.h"

API_BEGIN
struct dma_pool;

/* No block crosses a multiple of @boundary, unless that is 0. NULL on failure. */
struct dma_pool *dma_pool_create(const char *name, struct device *dev, size_t size, size_t align,
				 size_t boundary);
struct dma_pool *dmam_pool_create(const char *name, struct device *dev, size_t size, size_t align,
				  size_t boundary);
/* Every block must have been freed. */
void dma_pool_destroy(struct dma_pool *pool);
void dmam_pool_destroy(struct dma_pool *pool);

void *dma_pool_alloc(struct dma_pool *pool, gfp_t gfp, dma_addr_t *handle);
void dma_pool_free(struct dma_pool *pool, void *block, dma_addr_t handle);
API_END

#define dma_pool_zalloc(pool, gfp, handle) dma_pool_alloc(pool, (gfp) | __GFP_ZERO, handle)
