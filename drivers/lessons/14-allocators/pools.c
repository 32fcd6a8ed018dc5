// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "pools.h"

void *pool_take(struct pool *pool)
{
#ifdef STARTING_POINT
	return NULL; /* TASK 1 */
#else
	struct free_block *block = pool->free;

	if (block)
		pool->free = block->next;
	return block;
#endif
}
EXPORT_SYMBOL_GPL(pool_take);

void pool_give(struct pool *pool, void *block)
{
#ifdef STARTING_POINT
	/* TASK 1 */
#else
	struct free_block *freed = block;

	freed->next = pool->free;
	pool->free = freed;
#endif
}
EXPORT_SYMBOL_GPL(pool_give);

int pool_init(struct pool *pool, size_t block_size, unsigned int blocks)
{
	*pool = (struct pool){ kcalloc(blocks, block_size, GFP_KERNEL), block_size };
	if (!pool->arena)
		return -ENOMEM;
	while (blocks--)
		pool_give(pool, pool->arena + blocks * block_size);
	return 0;
}
EXPORT_SYMBOL_GPL(pool_init);

void pool_destroy(struct pool *pool)
{
	kfree(pool->arena);
}
EXPORT_SYMBOL_GPL(pool_destroy);

void *bins_take(struct pool *bins, unsigned int count, size_t size)
{
#ifdef STARTING_POINT
	/* TASK 2 */
#else
	for (; count--; bins++) {
		if (bins->block_size >= size && bins->free)
			return pool_take(bins);
	}
#endif
	return NULL;
}
EXPORT_SYMBOL_GPL(bins_take);

static struct kmem_cache *label_cache;

struct label *label_new(const char *text)
{
	struct label *label = kmem_cache_alloc(label_cache, GFP_KERNEL);

	if (!label)
		return NULL;
#ifdef STARTING_POINT
	label->text = kmalloc(strlen(text), GFP_KERNEL);
#else
	label->text = kmalloc(strlen(text) + 1, GFP_KERNEL);
#endif
	if (!label->text) {
		kmem_cache_free(label_cache, label);
		return NULL;
	}
	memcpy(label->text, text, strlen(text) + 1);
	return label;
}
EXPORT_SYMBOL_GPL(label_new);

void label_free(struct label *label)
{
#ifndef STARTING_POINT
	kfree(label->text);
#endif
	kmem_cache_free(label_cache, label);
}
EXPORT_SYMBOL_GPL(label_free);

static int __init pools_init(void)
{
	label_cache = KMEM_CACHE(label, 0);
	return label_cache ? 0 : -ENOMEM;
}
module_init(pools_init);

static void __exit pools_exit(void)
{
	kmem_cache_destroy(label_cache);
}
module_exit(pools_exit);

MODULE_DESCRIPTION("Lesson 14: allocators");
MODULE_LICENSE("GPL");
