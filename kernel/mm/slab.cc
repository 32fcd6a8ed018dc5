// The slab allocator. A slab is a block of pages cut into equal objects; its first struct page
// keeps the free list. kmalloc() uses a cache for each size below 16 KiB and whole pages above
// that.
#include "linux/slab.h"

#include <algorithm>
#include <array>
#include <string>

#include "kernel/check/findings.h"
#include "kernel/core/cpu.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "kernel/mm/quarantine.h"
#include "kernel/mm/usage.h"

namespace drydock {

// Follows every object, checked or not, so that a run's memory is laid out the same either way.
constexpr size_t kRedZone = ARCH_KMALLOC_MINALIGN;

struct kmem_cache {
  kmem_cache(std::string cache_name, size_t size, size_t align, void (*ctor)(void*))
      : name(std::move(cache_name)),
        object_size(size),
        // A constructed object must keep its contents while it is free.
        link_offset(ctor ? ALIGN(size, sizeof(void*)) : 0),
        stride(ALIGN(size + kRedZone, std::max(align, sizeof(void*)))),
        order(std::max(get_order(stride),
                       std::min(get_order(kObjectsWanted * stride), kLargestUsualOrder))),
        constructor(ctor) {}
  kmem_cache(const kmem_cache&) = delete;
  kmem_cache& operator=(const kmem_cache&) = delete;
  ~kmem_cache() = default;

  void* take(size_t size, gfp_t gfp) {
    if (list_empty(&partial) && !grow()) [[unlikely]]
      return nullptr;
    page* slab = list_first_entry(&partial, page, lru);
    void* object = slab->freelist;
    slab->freelist = link(object);
    __builtin_prefetch(slab->freelist, 1);
    if (slab->inuse++ == 0) --empty_slabs;
    if (!slab->freelist) list_del(&slab->lru);
    ++objects_in_use;
    notify(event::Allocated{object, size, stride, (gfp & kGfpKernelsOwn) != 0});
    return object;
  }

  void give_back(page* slab, void* object) {
    if (!slab->inuse || slab->freelist == object) [[unlikely]] {
      return report(Kind::kBadFree, "frees an object that is already free");
    }
    if (!slab->freelist) list_add(&slab->lru, &partial);

    link(object) = std::exchange(slab->freelist, object);
    if (--slab->inuse == 0 && ++empty_slabs > kEmptySlabsKept) discard(slab);
  }

  [[gnu::noinline]] void discard(page* slab) {
    --empty_slabs;
    --slabs;
    list_del(&slab->lru);
    give_back_pages(slab, order);
  }

  std::string name;
  size_t object_size;
  size_t link_offset;
  size_t stride;
  unsigned order;
  void (*constructor)(void*);
  list_head partial = LIST_HEAD_INIT(partial);  // Slabs that have a free object.
  size_t slabs = 0;
  size_t empty_slabs = 0;
  size_t objects_in_use = 0;

 private:
  static constexpr size_t kObjectsWanted = 16;
  static constexpr int kLargestUsualOrder = 3;
  static constexpr size_t kEmptySlabsKept = 16;

  void*& link(void* object) const {
    return *reinterpret_cast<void**>(static_cast<char*>(object) + link_offset);
  }

  void construct(void* object) const {
    notify(event::Allocated{object, object_size, stride});
    constructor(object);
    notify(event::Freed{object, stride});
  }

  [[gnu::noinline]] bool grow() {
    page* slab = take_pages(order, true);
    if (!slab) return false;
    slab->flags |= BIT(PG_slab);
    slab->slab_cache = this;
    for (size_t i = (PAGE_SIZE << order) / stride; i-- > 0;) {
      void* object = static_cast<char*>(page_address(slab)) + i * stride;
      if (constructor) construct(object);
      link(object) = std::exchange(slab->freelist, object);
    }
    notify(event::SlabAdded{page_address(slab), PAGE_SIZE << order});
    list_add(&slab->lru, &partial);
    ++slabs;
    ++empty_slabs;
    return true;
  }
};

namespace {

// With its red zone an object fills a power of two, which keeps the alignment that Linux promises.
constexpr unsigned kSmallestShift = 7;
constexpr unsigned kLargestShift = 14;
constexpr size_t kLargestCached = BIT(kLargestShift) - kRedZone;

template <size_t... kShift>
std::array<kmem_cache, sizeof...(kShift)> make_caches(std::index_sequence<kShift...> /*shifts*/) {
  return {kmem_cache("kmalloc-" + std::to_string(BIT(kSmallestShift + kShift)),
                     BIT(kSmallestShift + kShift) - kRedZone, ARCH_KMALLOC_MINALIGN, nullptr)...};
}

auto kmalloc_caches = make_caches(std::make_index_sequence<kLargestShift - kSmallestShift + 1>());

std::vector<const kmem_cache*> named_caches;

kmem_cache& cache_for(size_t size) {
  return kmalloc_caches[fls64((size + kRedZone - 1) >> kSmallestShift)];
}

void release_object(void* object) {
  page* slab = virt_to_head_page(object);
  slab->slab_cache->give_back(slab, object);
}

Quarantine<void, release_object, 256> quarantine;

void retire(page* block, void* object) {
  if (notify(event::Freeing{object}).refused) return;
  if (!(block->flags & BIT(PG_slab))) return retire_pages(block);
  --block->slab_cache->objects_in_use;
  notify(event::Freed{object, block->slab_cache->stride});
  quarantine.add(object);
}

// Null, after a finding, unless `object` could have come from kmalloc() or a cache.
page* block_of(const void* object) {
  page* block = is_dram_pointer(object) ? virt_to_head_page(object) : nullptr;
  if (block && block->flags & BIT(PG_slab)) [[likely]]
    return block;
  if (block && block->flags & BIT(PG_head) && object == page_address(block)) return block;
  report(Kind::kBadFree, "frees or resizes memory that is already free or is not from kmalloc()");
  return nullptr;
}

}  // namespace

[[gnu::flatten]] void* kmalloc(size_t size, gfp_t gfp) {
  const bool allowed = begin_allocation(gfp);
  if (!size) return ZERO_SIZE_PTR;
  if (!allowed) return nullptr;
  void* object = nullptr;
  if (size <= kLargestCached) [[likely]] {
    object = cache_for(size).take(size, gfp);
  } else if (const page* block = take_pages(get_order(size), true)) {
    object = page_address(block);
    notify(event::Allocated{object, size, PAGE_SIZE << block->order});
  }
  if (object && gfp & __GFP_ZERO) std::memset(object, 0, kmalloc_size_roundup(size));
  return object;
}

[[gnu::flatten]] void kfree(const void* object) {
  spend();
  page* block = ZERO_OR_NULL_PTR(object) ? nullptr : block_of(object);
  if (block) retire(block, const_cast<void*>(object));
}

void drain_slab_quarantine() { quarantine.drain(); }

size_t ksize(const void* object) {
  const page* block = ZERO_OR_NULL_PTR(object) ? nullptr : block_of(object);
  if (!block) return 0;
  return block->flags & BIT(PG_slab) ? block->slab_cache->object_size : page_size(block);
}

size_t kmalloc_size_roundup(size_t size) {
  if (!size || size > KMALLOC_MAX_SIZE) return size;
  return size <= kLargestCached ? cache_for(size).object_size : PAGE_SIZE << get_order(size);
}

void* krealloc(const void* object, size_t size, gfp_t gfp) {
  const size_t old_size = ksize(object);
  if (size && size <= old_size) {
    notify(event::Resized{object, size});
    return const_cast<void*>(object);
  }
  void* moved = kmalloc(size, gfp);
  if (!moved) return nullptr;
  if (size && old_size) std::memcpy(moved, object, old_size);
  kfree(object);
  return moved;
}

kmem_cache* kmem_cache_create(const char* name, unsigned size, unsigned align, slab_flags_t flags,
                              void (*ctor)(void*)) {
  might_sleep();
  if (!name || size > KMALLOC_MAX_SIZE - kRedZone || should_fail("an allocation")) return nullptr;
  auto* cache = new kmem_cache(
      name, size, flags & SLAB_HWCACHE_ALIGN ? std::max<size_t>(align, L1_CACHE_BYTES) : align,
      ctor);
  named_caches.push_back(cache);
  notify(event::Acquired{event::Acquired::kRegistration, cache, "a slab cache"});
  return cache;
}

void kmem_cache_destroy(kmem_cache* cache) {
  if (!cache) return;
  notify(event::Released{cache});
  quarantine.drain();
  if (cache->slabs != cache->empty_slabs) {
    return report(Kind::kLeak, "destroys the cache %s while objects from it are in use",
                  cache->name.c_str());
  }
  while (cache->slabs) cache->discard(list_first_entry(&cache->partial, page, lru));
  std::erase(named_caches, cache);
  delete cache;
}

std::vector<CacheUse> slab_caches() {
  std::vector<CacheUse> all;
  const auto add = [&all](const kmem_cache& cache) {
    all.push_back({cache.name, cache.object_size, cache.objects_in_use,
                   (PAGE_SIZE << cache.order) / cache.stride, size_t{1} << cache.order, cache.slabs,
                   cache.slabs - cache.empty_slabs});
  };
  for (const kmem_cache* cache : named_caches) add(*cache);
  std::ranges::for_each(kmalloc_caches, add);
  return all;
}

[[gnu::flatten]] void* kmem_cache_alloc(kmem_cache* cache, gfp_t gfp) {
  void* object = begin_allocation(gfp) ? cache->take(cache->object_size, gfp) : nullptr;
  if (object && gfp & __GFP_ZERO) std::memset(object, 0, cache->object_size);
  return object;
}

[[gnu::flatten]] void kmem_cache_free(kmem_cache* cache, void* object) {
  spend();
  page* block = block_of(object);
  if (!block) return;
  if (block->slab_cache != cache) {
    return report(Kind::kBadFree, "frees an object to %s, which is not its cache",
                  cache->name.c_str());
  }
  retire(block, object);
}

}  // namespace drydock
