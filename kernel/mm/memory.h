#pragma once

#include "linux/mm.h"
#include "soc/dram.h"

namespace drydock {

// Gives all of DRAM to the page allocator.
void init_pages(soc::Dram& memory);

inline soc::Dram* dram;

inline bool is_dram_pointer(const void* pointer, size_t size = 1) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(pointer) - LINEAR_MAP_START;
  return address <= UINT32_MAX && dram->range().contains(soc::PhysAddr(address), size);
}

// What an allocator does first.
void begin_allocation(gfp_t gfp);

// The page allocator proper, which takes no virtual time and so lets no interrupt in.
page* take_pages(unsigned order, bool compound);
void give_back_pages(page* first, unsigned order);

}  // namespace drydock
