#include "linux/genalloc.h"

#include "kernel/core/entries.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "linux/bitmap.h"
#include "linux/of_platform.h"
#include "linux/slab.h"

namespace drydock {

struct gen_pool {
  list_head chunks;
  int order;

  size_t units_for(size_t bytes) const { return DIV_ROUND_UP(bytes, 1UL << order); }
};

namespace {

struct Chunk {
  list_head node;
  unsigned long address;
  phys_addr_t physical;
  size_t units;

  unsigned long* used() { return reinterpret_cast<unsigned long*>(this + 1); }
};

Chunk* chunk_holding(const gen_pool& pool, unsigned long address) {
  for (Chunk& chunk : entries<&Chunk::node>(pool.chunks)) {
    if ((address - chunk.address) >> pool.order < chunk.units) return &chunk;
  }
  return nullptr;
}

struct ManagedPool {
  gen_pool* pool;
  void release() const { gen_pool_destroy(pool); }
};

}  // namespace

gen_pool* gen_pool_create(int order, int /*node*/) {
  auto* pool = static_cast<gen_pool*>(kmalloc(sizeof(gen_pool), GFP_KERNEL));
  if (pool) *pool = {LIST_HEAD_INIT(pool->chunks), order};
  return pool;
}

gen_pool* devm_gen_pool_create(device* dev, int order, int node, const char* /*name*/) {
  gen_pool* pool = gen_pool_create(order, node);
  return pool && !manage(dev, ManagedPool{pool}) ? pool : error_pointer(-ENOMEM);
}

void gen_pool_destroy(gen_pool* pool) {
  for (Chunk& chunk : entries<&Chunk::node>(pool->chunks)) {
    WARN(!bitmap_empty(chunk.used(), chunk.units), "destroys a pool that is in use");
    kfree(&chunk);
  }
  kfree(pool);
}

gen_pool* of_gen_pool_get(device_node* node, const char* name, int index) {
  device_node* target = of_parse_phandle(node, name, index);
  platform_device* owner = target ? of_find_device_by_node(target) : nullptr;
  of_node_put(target);
  if (!owner) return nullptr;
  const void* record = devres_find(&owner->dev, release_record<ManagedPool>, nullptr, nullptr);
  platform_device_put(owner);
  return record ? static_cast<const ManagedPool*>(record)->pool : nullptr;
}

int gen_pool_add_virt(gen_pool* pool, unsigned long address, phys_addr_t physical, size_t size,
                      int /*node*/) {
  const size_t units = size >> pool->order;
  auto* chunk =
      static_cast<Chunk*>(kzalloc(sizeof(Chunk) + BITS_TO_LONGS(units) * sizeof(long), GFP_KERNEL));
  if (!chunk) return -ENOMEM;
  *chunk = {{}, address, physical, units};
  list_add(&chunk->node, &pool->chunks);
  return 0;
}

unsigned long gen_pool_alloc(gen_pool* pool, size_t size) {
  const size_t units = pool->units_for(size);
  for (Chunk& chunk : entries<&Chunk::node>(pool->chunks)) {
    if (!units || units > chunk.units) continue;
    const size_t first = bitmap_find_next_zero_area(chunk.used(), chunk.units, 0, units, 0);
    if (first + units > chunk.units) continue;
    bitmap_set(chunk.used(), first, units);
    return chunk.address + (first << pool->order);
  }
  return 0;
}

void* gen_pool_dma_alloc(gen_pool* pool, size_t size, dma_addr_t* handle) {
  const unsigned long address = pool ? gen_pool_alloc(pool, size) : 0;
  if (address && handle) *handle = gen_pool_virt_to_phys(pool, address);
  return reinterpret_cast<void*>(address);
}

void gen_pool_free(gen_pool* pool, unsigned long address, size_t size) {
  Chunk* chunk = chunk_holding(*pool, address);
  const size_t first = chunk ? (address - chunk->address) >> pool->order : 0;
  const size_t units = pool->units_for(size);
  if (!WARN(!chunk || find_next_zero_bit(chunk->used(), chunk->units, first) < first + units,
            "frees what is not in use in its pool"))
    bitmap_clear(chunk->used(), first, units);
}

phys_addr_t gen_pool_virt_to_phys(gen_pool* pool, unsigned long address) {
  const Chunk* chunk = chunk_holding(*pool, address);
  return chunk ? chunk->physical + (address - chunk->address) : -1;
}

size_t gen_pool_avail(gen_pool* pool) {
  size_t units = 0;
  for (Chunk& chunk : entries<&Chunk::node>(pool->chunks))
    units += chunk.units - bitmap_weight(chunk.used(), chunk.units);
  return units << pool->order;
}

}  // namespace drydock
