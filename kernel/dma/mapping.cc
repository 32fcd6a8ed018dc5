// The DMA API. There is no IOMMU, so a DMA address is the physical one, and mapping is all about
// the cache (see soc/dram.h).
#include "kernel/check/findings.h"
#include "kernel/core/cpu.h"
#include "kernel/dma/events.h"
#include "kernel/mm/memory.h"
#include "kernel/model/managed.h"
#include "linux/dma-mapping.h"

namespace drydock {
namespace {

using event::DmaRange;
using soc::AddressRange;
using soc::Dram;
using soc::PhysAddr;

AddressRange range_of(dma_addr_t handle, size_t size) {
  return {PhysAddr(handle), static_cast<uint32_t>(size)};
}

bool reaches_all_of_dram(u64 mask) {
  return mask >= raw(dram->range().start) + (dram->range().size - 1);
}

[[gnu::always_inline]] inline bool is_valid(dma_addr_t handle, size_t size,
                                            dma_data_direction dir) {
  spend();
  if (dram->range().contains(PhysAddr(handle), size) && dir < DMA_NONE) [[likely]]
    return true;
  report(Kind::kDmaApi, "%s",
         dir < DMA_NONE ? "the DMA address is not one that was mapped"
                        : "the DMA direction is not valid");
  return false;
}

void hand_to_device(AddressRange range, dma_data_direction dir) {
  if (dir != DMA_FROM_DEVICE) Dram::clean(range);
}

void hand_to_cpu(AddressRange range, dma_data_direction dir) {
  if (dir != DMA_TO_DEVICE) dram->invalidate(range);
}

// Inlined, so that the function which a driver called is on the stack when observers look.
[[gnu::always_inline]] inline dma_addr_t map(const device* dev, const void* buffer, uint32_t size,
                                             dma_data_direction dir, unsigned long attrs,
                                             DmaRange::Shape shape) {
  if (!dev || !dev->dma_mask || !is_dram_pointer(buffer, size) ||
      (shape == DmaRange::kSingle && virt_to_page(buffer)->flags & BIT(PG_vmalloc))) [[unlikely]] {
    report(Kind::kDmaApi, "%s",
           dev && dev->dma_mask ? "maps memory that is not from kmalloc() or the page allocator"
                                : "maps memory for a device that does no DMA");
    return DMA_MAPPING_ERROR;
  }
  const dma_addr_t handle = virt_to_phys(buffer);
  if (!is_valid(handle, size, dir) || should_fail("a DMA mapping")) [[unlikely]]
    return DMA_MAPPING_ERROR;
  notify(event::DmaMapped{{dev, handle, size, dir, shape}, !(attrs & DMA_ATTR_SKIP_CPU_SYNC)});
  if (dir != DMA_TO_DEVICE) dram->forget_device_writes(range_of(handle, size));
  if (!(attrs & DMA_ATTR_SKIP_CPU_SYNC)) hand_to_device(range_of(handle, size), dir);
  return handle;
}

[[gnu::always_inline]] inline void unmap(device* dev, dma_addr_t handle, uint32_t size,
                                         dma_data_direction dir, unsigned long attrs,
                                         DmaRange::Shape shape) {
  if (!is_valid(handle, size, dir)) return;
  notify(event::DmaUnmapping{{dev, handle, size, dir, shape}});
  if (!(attrs & DMA_ATTR_SKIP_CPU_SYNC)) hand_to_cpu(range_of(handle, size), dir);
}

[[gnu::always_inline]] inline void sync(device* dev, dma_addr_t handle, uint32_t size,
                                        dma_data_direction dir, bool for_device) {
  if (!is_valid(handle, size, dir)) return;
  notify(event::DmaSyncing{{dev, handle, size, dir}, for_device});
  (for_device ? hand_to_device : hand_to_cpu)(range_of(handle, size), dir);
}

DmaRange coherent_range(const device* dev, dma_addr_t handle, uint32_t size) {
  return {dev, handle, size, DMA_BIDIRECTIONAL, DmaRange::kCoherent};
}

struct ManagedCoherent {
  device* dev;
  size_t size;
  void* memory;
  dma_addr_t handle;
  void release() const { dma_free_coherent(dev, size, memory, handle); }
};

}  // namespace

int dma_set_mask(device* dev, u64 mask) {
  if (!dev->dma_mask || !reaches_all_of_dram(mask)) return -EIO;
  *dev->dma_mask = mask;
  return 0;
}

int dma_set_coherent_mask(device* dev, u64 mask) {
  if (!reaches_all_of_dram(mask)) return -EIO;
  dev->coherent_dma_mask = mask;
  return 0;
}

int dma_set_mask_and_coherent(device* dev, u64 mask) {
  const int error = dma_set_mask(dev, mask);
  return error ? error : dma_set_coherent_mask(dev, mask);
}

void* dma_alloc_coherent(device* dev, size_t size, dma_addr_t* handle, gfp_t gfp) {
  if (WARN(!dev->coherent_dma_mask, "allocates DMA memory for a device with no DMA mask"))
    return nullptr;
  const page* first = alloc_pages(gfp & ~__GFP_ZERO, get_order(size));
  if (!first) return nullptr;
  *handle = page_to_phys(first);
  dram->set_cache_bypass(range_of(*handle, PAGE_ALIGN(size)), true);
  notify(event::DmaMapped{coherent_range(dev, *handle, size)});
  notify(event::CoherentAllocated{*handle, static_cast<uint32_t>(size)});
  return std::memset(Dram::uncached(PhysAddr(*handle)), 0, PAGE_ALIGN(size));
}

void dma_free_coherent(device* dev, size_t size, void* memory, dma_addr_t handle) {
  if (!memory || !is_valid(handle, PAGE_ALIGN(size), DMA_BIDIRECTIONAL)) return;
  if (memory != Dram::uncached(PhysAddr(handle))) {
    return report(Kind::kDmaApi, "frees coherent memory with a DMA address that is not its own");
  }
  if (notify(event::DmaUnmapping{coherent_range(dev, handle, size)}).refused) return;
  notify(event::CoherentFreed{});
  dram->set_cache_bypass(range_of(handle, PAGE_ALIGN(size)), false);
  __free_pages(pfn_to_page(PFN_DOWN(handle)), get_order(size));
}

void* dmam_alloc_coherent(device* dev, size_t size, dma_addr_t* handle, gfp_t gfp) {
  void* memory = dma_alloc_coherent(dev, size, handle, gfp);
  return memory && !manage(dev, ManagedCoherent{dev, size, memory, *handle}, gfp) ? memory
                                                                                  : nullptr;
}

dma_addr_t dma_map_single_attrs(device* dev, void* buffer, size_t size, dma_data_direction dir,
                                unsigned long attrs) {
  return map(dev, buffer, size, dir, attrs, DmaRange::kSingle);
}

dma_addr_t dma_map_page_attrs(device* dev, page* page, size_t offset, size_t size,
                              dma_data_direction dir, unsigned long attrs) {
  return map(dev, static_cast<char*>(page_address(page)) + offset, size, dir, attrs,
             DmaRange::kPage);
}

int dma_mapping_error(device* /*dev*/, dma_addr_t handle) {
  notify(event::DmaChecked{handle});
  return handle == DMA_MAPPING_ERROR ? -ENOMEM : 0;
}

void dma_unmap_single_attrs(device* dev, dma_addr_t handle, size_t size, dma_data_direction dir,
                            unsigned long attrs) {
  unmap(dev, handle, size, dir, attrs, DmaRange::kSingle);
}

void dma_unmap_page_attrs(device* dev, dma_addr_t handle, size_t size, dma_data_direction dir,
                          unsigned long attrs) {
  unmap(dev, handle, size, dir, attrs, DmaRange::kPage);
}

void dma_sync_single_for_cpu(device* dev, dma_addr_t handle, size_t size, dma_data_direction dir) {
  sync(dev, handle, size, dir, false);
}

void dma_sync_single_for_device(device* dev, dma_addr_t handle, size_t size,
                                dma_data_direction dir) {
  sync(dev, handle, size, dir, true);
}

}  // namespace drydock
