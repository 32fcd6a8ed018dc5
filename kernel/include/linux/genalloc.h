/* An allocator for memory that the kernel does not manage, such as an on-chip RAM. */
#pragma once

#include "linux/of.h"

API_BEGIN
struct gen_pool;

/* It deals in multiples of 2^@order bytes. NULL on failure, and from the managed form ERR_PTR(). */
struct gen_pool *gen_pool_create(int order, int node);
struct gen_pool *devm_gen_pool_create(struct device *dev, int order, int node, const char *name);
void gen_pool_destroy(struct gen_pool *pool);
/* The managed pool of the device that an entry of the property @name points to, or NULL. */
struct gen_pool *of_gen_pool_get(struct device_node *node, const char *name, int index);

int gen_pool_add_virt(struct gen_pool *pool, unsigned long address, phys_addr_t physical,
		      size_t size, int node);
#define gen_pool_add(pool, address, size, node) gen_pool_add_virt(pool, address, -1, size, node)

/* 0 or NULL on failure. Any context. */
unsigned long gen_pool_alloc(struct gen_pool *pool, size_t size);
void *gen_pool_dma_alloc(struct gen_pool *pool, size_t size, dma_addr_t *handle);
void gen_pool_free(struct gen_pool *pool, unsigned long address, size_t size);
phys_addr_t gen_pool_virt_to_phys(struct gen_pool *pool, unsigned long address);
size_t gen_pool_avail(struct gen_pool *pool);
API_END
