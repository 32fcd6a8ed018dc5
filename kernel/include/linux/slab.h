/* Allocation of objects. All give NULL on failure, and may sleep if @gfp allows it. */
#pragma once

#include "linux/mm.h"
#include "linux/overflow.h"

/* What a request for 0 bytes gets. It may be freed but not used. */
#define ZERO_SIZE_PTR		  ((void *)16)
#define ZERO_OR_NULL_PTR(pointer) ((unsigned long)(pointer) <= 16)

#define ARCH_KMALLOC_MINALIGN ARCH_DMA_MINALIGN
#define KMALLOC_MAX_SIZE      (PAGE_SIZE << MAX_PAGE_ORDER)

#define SLAB_HWCACHE_ALIGN 0x1U
#define SLAB_PANIC	   0x2U

API_BEGIN
/* The memory is contiguous, aligned to a cache line and fit for DMA. */
void *kmalloc(size_t size, gfp_t gfp);
/* Takes NULL too. Any context. */
void kfree(const void *object);
/* On failure the old object is untouched. */
void *krealloc(const void *object, size_t size, gfp_t gfp);
/* The room that it has. To use more than was asked for, ask for kmalloc_size_roundup(). */
size_t ksize(const void *object);
size_t kmalloc_size_roundup(size_t size);

static inline void *kzalloc(size_t size, gfp_t gfp) { return kmalloc(size, gfp | __GFP_ZERO); }

static inline void *kmalloc_array(size_t count, size_t size, gfp_t gfp)
{
	return kmalloc(size_mul(count, size), gfp);
}

static inline void *kcalloc(size_t count, size_t size, gfp_t gfp)
{
	return kzalloc(size_mul(count, size), gfp);
}

/* From kmalloc() or from vmalloc(), so it may be large but is not fit for DMA. */
void *kvmalloc(size_t size, gfp_t gfp);
void kvfree(const void *object);
#define kvzalloc(size, gfp)		 kvmalloc(size, (gfp) | __GFP_ZERO)
#define kvmalloc_array(count, size, gfp) kvmalloc(size_mul(count, size), gfp)
#define kvcalloc(count, size, gfp)	 kvzalloc(size_mul(count, size), gfp)
#define kvmalloc_node(size, gfp, node)	 kvmalloc(size, gfp)
#define kvzalloc_node(size, gfp, node)	 kvzalloc(size, gfp)

#define kmalloc_node(size, gfp, node) kmalloc(size, gfp)
#define kzalloc_node(size, gfp, node) kzalloc(size, gfp)

/* A cache of objects of one size. @ctor runs when an object is first made, not at each allocation.
 */
typedef unsigned int slab_flags_t;
struct kmem_cache *kmem_cache_create(const char *name, unsigned int size, unsigned int align,
				     slab_flags_t flags, void (*ctor)(void *object));
#define KMEM_CACHE(name, flags) \
	kmem_cache_create(#name, sizeof(struct name), __alignof__(struct name), flags, NULL)
/* Every object must have been freed. Takes NULL too. */
void kmem_cache_destroy(struct kmem_cache *cache);

void *kmem_cache_alloc(struct kmem_cache *cache, gfp_t gfp);

static inline void *kmem_cache_zalloc(struct kmem_cache *cache, gfp_t gfp)
{
	return kmem_cache_alloc(cache, gfp | __GFP_ZERO);
}

void kmem_cache_free(struct kmem_cache *cache, void *object);
API_END
