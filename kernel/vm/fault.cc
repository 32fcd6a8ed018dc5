// Putting pages into an address space: on demand, on a write to a shared copy, or at a driver's
// word.
#include "kernel/core/trace_events.h"
#include "kernel/mm/memory.h"
#include "kernel/vm/page_table.h"
#include "kernel/vm/vm.h"
#include "linux/dma-mapping.h"

namespace drydock {
namespace {

// It carries no rights: the first access faults, and gets those of the area.
Pte entry_for(unsigned long pfn, pgprot_t prot) {
  return PFN_PHYS(pfn) | kPtePresent | (prot.uncached ? kPteUncached : 0);
}

// Takes over the caller's reference.
bool install(vm_area_struct& area, unsigned long address, page* fresh) {
  if (!fresh) return false;
  if (set_pte(*area.vm_mm, address, entry_for(page_to_pfn(fresh), area.vm_page_prot) | kPteCounted))
    return true;
  put_page(fresh);
  return false;
}

bool bring_in(vm_area_struct& area, unsigned long address, bool write) {
  if (!area.vm_file) return install(area, address, alloc_page(GFP_KERNEL | __GFP_ZERO));
  if (!area.vm_ops || !area.vm_ops->fault) return false;
  vm_fault fault{.vma = &area,
                 .pgoff = area.vm_pgoff + PFN_DOWN(address - area.vm_start),
                 .address = address,
                 .flags = write ? FAULT_FLAG_WRITE : 0};
  const vm_fault_t result = area.vm_ops->fault(&fault);
  if (result & VM_FAULT_ERROR) return false;
  return result & VM_FAULT_NOPAGE ? get_pte(*area.vm_mm, address) != 0
                                  : install(area, address, fault.page);
}

bool make_private(vm_area_struct& area, unsigned long address, Pte pte) {
  if (pte & kPteCounted && page_count(page_of(pte)) == 1) return true;
  const soc::PhysAddr from{static_cast<u32>(pte & PAGE_MASK)};
  page* copy = dram->range().contains(from, PAGE_SIZE) ? alloc_page(GFP_KERNEL) : nullptr;
  if (!copy) return false;
  const auto view = pte & kPteUncached ? soc::Dram::uncached : soc::Dram::cached;
  std::memcpy(view(soc::PhysAddr{page_to_phys(copy)}), view(from), PAGE_SIZE);
  return install(area, address, copy);
}

}  // namespace

bool handle_fault(mm_struct& mm, unsigned long address, bool write) {
  notify(event::PageFault{address, write});
  address &= PAGE_MASK;
  vm_area_struct* area = vma_lookup(&mm, address);
  if (!area || !(area->vm_flags & (write ? VM_WRITE : VM_READ | VM_WRITE | VM_EXEC))) return false;
  if (!get_pte(mm, address) && !bring_in(*area, address, write)) return false;
  const bool shared = area->vm_flags & VM_SHARED;
  if (write && !shared && !make_private(*area, address, get_pte(mm, address))) return false;
  const Pte pte = get_pte(mm, address);
  if (pte & kPteCounted) {
    if (write && shared) page_of(pte)->flags |= BIT(PG_dirty);
    get_page(page_of(pte));
  }
  return set_pte(mm, address, pte | kPteRead | (write ? kPteWrite : 0));
}

int remap_pfn_range(vm_area_struct* vma, unsigned long address, unsigned long pfn,
                    unsigned long size, pgprot_t prot) {
  might_sleep();
  if (WARN(!PAGE_ALIGNED(address) || address < vma->vm_start || address > vma->vm_end ||
               size > vma->vm_end - address,
           "remap_pfn_range() reaches outside its area"))
    return -EINVAL;
  vm_flags_set(vma, VM_IO | VM_PFNMAP | VM_DONTEXPAND | VM_DONTDUMP);
  for (unsigned long i = 0; i < PFN_UP(size); ++i) {
    if (!set_pte(*vma->vm_mm, address + i * PAGE_SIZE, entry_for(pfn + i, prot))) return -ENOMEM;
  }
  return 0;
}

int dma_mmap_coherent(device* /*dev*/, vm_area_struct* vma, void* /*memory*/, dma_addr_t handle,
                      size_t size) {
  if (vma->vm_pgoff + vma_pages(vma) > PFN_UP(size)) return -ENXIO;
  vma->vm_page_prot = pgprot_noncached(vma->vm_page_prot);
  return remap_pfn_range(vma, vma->vm_start, PFN_DOWN(handle) + vma->vm_pgoff,
                         vma->vm_end - vma->vm_start, vma->vm_page_prot);
}

int vm_insert_page(vm_area_struct* vma, unsigned long address, page* page) {
  if (address < vma->vm_start || address >= vma->vm_end) return -EFAULT;
  if (!page_count(page) || compound_head(page)->flags & BIT(PG_slab)) return -EINVAL;
  if (get_pte(*vma->vm_mm, address)) return -EBUSY;
  vm_flags_set(vma, VM_MIXEDMAP);
  get_page(page);
  return install(*vma, address, page) ? 0 : -ENOMEM;
}

}  // namespace drydock
