// Putting pages into an address space: on demand, on a write to a shared copy, or at a driver's
// word.
#include "kernel/core/cpu.h"
#include "kernel/core/trace_events.h"
#include "kernel/process/group.h"
#include "kernel/sched/thread.h"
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

Fault bring_in(vm_area_struct& area, unsigned long address, bool write) {
  if (!area.vm_file)
    return install(area, address, alloc_user_page(__GFP_ZERO)) ? Fault::kNone : Fault::kNoMemory;
  if (!area.vm_ops || !area.vm_ops->fault) return Fault::kBusError;
  vm_fault fault{.vma = &area,
                 .pgoff = area.vm_pgoff + PFN_DOWN(address - area.vm_start),
                 .address = address,
                 .flags = write ? FAULT_FLAG_WRITE : 0};
  const vm_fault_t result = area.vm_ops->fault(&fault);
  if (result & VM_FAULT_OOM) return Fault::kNoMemory;
  if (result & VM_FAULT_ERROR)
    return result & VM_FAULT_SIGSEGV ? Fault::kUnmapped : Fault::kBusError;
  if (result & VM_FAULT_NOPAGE)
    return get_pte(*area.vm_mm, address) ? Fault::kNone : Fault::kBusError;
  return install(area, address, fault.page) ? Fault::kNone : Fault::kNoMemory;
}

bool is_exclusive(Pte pte) { return pte & kPteCounted && page_count(page_of(pte)) == 1; }

Fault make_private(vm_area_struct& area, unsigned long address, Pte pte) {
  if (is_exclusive(pte)) return Fault::kNone;
  if (!bytes_of(pte)) return Fault::kBusError;
  page* copy = alloc_user_page(0);
  if (copy)
    std::memcpy(bytes_of(entry_for(page_to_pfn(copy), area.vm_page_prot)), bytes_of(pte),
                PAGE_SIZE);
  return install(area, address, copy) ? Fault::kNone : Fault::kNoMemory;
}

void note_write(const vm_area_struct& area, page& written) {
  written.flags |= BIT(PG_dirty);
  if (area.vm_file && S_ISREG(area.vm_file->f_inode->i_mode))
    area.vm_file->f_inode->i_mtime = ns_to_timespec64(now().count());
}

// Whether a write could follow with nothing to be done first, so that it need not fault again.
bool is_ready_for_writing(const vm_area_struct& area, Pte pte) {
  if (!(area.vm_flags & VM_WRITE)) return false;
  if (!(area.vm_flags & VM_SHARED)) return is_exclusive(pte);
  return !area.vm_file || area.vm_flags & (VM_PFNMAP | VM_MIXEDMAP);
}

}  // namespace

Fault handle_fault(mm_struct& mm, unsigned long address, bool write, bool force) {
  notify(event::PageFault{address, write});
  address &= PAGE_MASK;
  const AreasLock lock(mm);
  vm_area_struct* area = vma_lookup(&mm, address);
  if (!area) return Fault::kUnmapped;
  const bool shared = area->vm_flags & VM_SHARED;
  const bool allowed = area->vm_flags & (write ? VM_WRITE : VM_READ | VM_WRITE | VM_EXEC);
  if (!allowed && (!force || shared)) return Fault::kDenied;

  const Time slept = cpu.current->thread->asleep_since;
  Fault fault = get_pte(mm, address) ? Fault::kNone : bring_in(*area, address, write);
  if (fault == Fault::kNone && write && !shared)
    fault = make_private(*area, address, get_pte(mm, address));
  if (fault != Fault::kNone) return fault;
  if (signal_struct* process = cpu.current->signal)
    ++(cpu.current->thread->asleep_since == slept ? process->own.minor_faults
                                                  : process->own.major_faults);

  const Pte pte = get_pte(mm, address);
  if (!allowed) return Fault::kNone;
  if (pte & kPteCounted && write && shared) note_write(*area, *page_of(pte));
  const bool writable = write || is_ready_for_writing(*area, pte);
  if (pte & kPteCounted) get_page(page_of(pte));
  set_pte(mm, address, pte | kPteRead | (writable ? kPteWrite : 0));
  return Fault::kNone;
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
