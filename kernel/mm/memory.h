#pragma once

#include "kernel/core/cpu.h"
#include "kernel/core/events.h"
#include "linux/mm.h"
#include "soc/dram.h"

namespace drydock {

// Gives all of DRAM to the page allocator.
void init_pages(soc::Dram& memory);

inline soc::Dram* dram;

// Its cached view.
inline soc::Bytes linear_map;

inline bool is_dram_pointer(const void* pointer, size_t size = 1) {
  const size_t offset =
      reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(linear_map.data());
  return offset < linear_map.size() && (size <= 1 || size <= linear_map.size() - offset);
}

inline bool is_coherent_pointer(const void* pointer) {
  return is_dram_pointer(reinterpret_cast<const void*>(
      reinterpret_cast<uintptr_t>(pointer) - soc::Dram::kUncachedView + soc::Dram::kCachedView));
}

bool is_iomem_pointer(const void* pointer);

// Unlike nr_free_pages(), this leaves the quarantines alone unless it needs their pages.
bool has_free_pages(unsigned long count);

// Marks what a protocol allocates for itself, far down the stack from any driver.
inline constexpr gfp_t kGfpKernelsOwn = 1U << 31;

// What an allocator does first. False if the allocation is to fail.
inline bool begin_allocation(gfp_t gfp) {
  gfpflags_allow_blocking(gfp) ? might_sleep() : spend();
  return gfp & __GFP_NOFAIL || !should_fail("an allocation");
}

// Frees a block of pages that was handed out whole.
void retire_pages(page* first);
// Makes every freed object ready for use again.
void drain_slab_quarantine();

// The page allocator proper, which takes no virtual time and so lets no interrupt in.
page* take_pages(unsigned order, bool compound);
// Adjacent pages that are each freed by themselves.
page* take_run_of_pages(size_t count);
void give_back_pages(page* first, unsigned order);

}  // namespace drydock
