#include "linux/dmapool.h"

#include <algorithm>
#include <map>
#include <set>

#include "kernel/check/findings.h"
#include "kernel/core/events.h"
#include "kernel/model/managed.h"

namespace drydock {

struct dma_pool {
  struct Chunk {
    char* memory;
    size_t used = 0;
  };

  std::string name;
  device* dev;
  size_t size;
  size_t boundary;
  size_t chunk_size;
  std::map<dma_addr_t, Chunk> chunks;
  std::set<dma_addr_t> free_blocks;
  std::set<dma_addr_t> used_blocks;

  auto chunk_of(dma_addr_t block) { return std::prev(chunks.upper_bound(block)); }
  char* memory_of(dma_addr_t block) {
    return chunk_of(block)->second.memory + (block - chunk_of(block)->first);
  }

  bool grow(gfp_t gfp) {
    dma_addr_t start = 0;
    auto* memory = static_cast<char*>(dma_alloc_coherent(dev, chunk_size, &start, gfp));
    if (!memory) return false;
    chunks[start] = {memory};
    for (size_t at = 0; at + size <= chunk_size; at += size) {
      free_blocks.insert(start + at);
      if ((at + size) % boundary + size > boundary) at = ALIGN(at + size, boundary) - size;
    }
    return true;
  }
};

namespace {

constexpr u8 kPoison = 0xa9;

struct ManagedPool {
  dma_pool* pool;
  bool operator==(const ManagedPool&) const = default;
  void release() const { dma_pool_destroy(pool); }
};

}  // namespace

dma_pool* dma_pool_create(const char* name, device* dev, size_t size, size_t align,
                          size_t boundary) {
  might_sleep();
  align = std::max<size_t>(align, 1);
  if (!dev || !size || size > INT_MAX || !is_power_of_2(align)) return nullptr;
  size = ALIGN(size, align);
  if ((boundary && (boundary < size || !is_power_of_2(boundary))) || should_fail("an allocation"))
    return nullptr;
  const size_t chunk_size = std::max<size_t>(size, PAGE_SIZE);
  auto* pool = new dma_pool{name, dev, size, boundary ? boundary : roundup_pow_of_two(chunk_size),
                            chunk_size};
  notify(event::Acquired{event::Acquired::kSupply, pool, "a DMA pool"});
  return pool;
}

dma_pool* dmam_pool_create(const char* name, device* dev, size_t size, size_t align,
                           size_t boundary) {
  dma_pool* pool = dma_pool_create(name, dev, size, align, boundary);
  return pool && !manage(dev, ManagedPool{pool}) ? pool : nullptr;
}

void dma_pool_destroy(dma_pool* pool) {
  if (!pool) return;
  if (!pool->used_blocks.empty()) {
    report(Kind::kLeak, "destroys the DMA pool %s while %zu of its blocks are in use",
           pool->name.c_str(), pool->used_blocks.size());
  }
  for (const auto& [start, chunk] : pool->chunks)
    dma_free_coherent(pool->dev, pool->chunk_size, chunk.memory, start);
  notify(event::Released{pool});
  delete pool;
}

void dmam_pool_destroy(dma_pool* pool) { release_managed(pool->dev, ManagedPool{pool}); }

void* dma_pool_alloc(dma_pool* pool, gfp_t gfp, dma_addr_t* handle) {
  might_sleep_if(gfpflags_allow_blocking(gfp));
  if (pool->free_blocks.empty() ? !pool->grow(gfp) : should_fail("an allocation")) return nullptr;
  *handle =
      *pool->used_blocks.insert(pool->free_blocks.extract(pool->free_blocks.begin())).position;
  ++pool->chunk_of(*handle)->second.used;
  return std::memset(pool->memory_of(*handle), gfp & __GFP_ZERO ? 0 : kPoison, pool->size);
}

void dma_pool_free(dma_pool* pool, void* block, dma_addr_t handle) {
  if (!pool->used_blocks.contains(handle) || pool->memory_of(handle) != block)
    return report(Kind::kBadFree, "frees what is not a block in use of the DMA pool %s",
                  pool->name.c_str());
  pool->free_blocks.insert(pool->used_blocks.extract(handle));
  const auto chunk = pool->chunk_of(handle);
  if (--chunk->second.used) return;
  // An empty chunk goes back at once, so that a later use of it is seen.
  const auto [start, gone] = *chunk;
  pool->chunks.erase(chunk);
  pool->free_blocks.erase(pool->free_blocks.lower_bound(start),
                          pool->free_blocks.upper_bound(start + pool->chunk_size - 1));
  dma_free_coherent(pool->dev, pool->chunk_size, gone.memory, start);
}

}  // namespace drydock
