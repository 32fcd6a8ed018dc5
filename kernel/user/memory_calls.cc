// Calls on memory that need no file.
#include <algorithm>

#include "kernel/user/calls.h"
#include "kernel/vm/page_table.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

// Calls visit(area, start, end) for the part in each area. -ENOMEM if there is a hole.
template <class Visit>
int for_each_area(unsigned long address, size_t size, Visit visit) {
  mm_struct& mm = *cpu.current->mm;
  if (!PAGE_ALIGNED(address)) return -EINVAL;
  if (!access_ok(reinterpret_cast<void*>(address), size)) return -ENOMEM;
  const AreasLock lock(mm);
  for (const unsigned long end = address + PAGE_ALIGN(size); address < end;) {
    vm_area_struct* area = vma_lookup(&mm, address);
    if (!area) return -ENOMEM;
    const unsigned long stop = std::min(end, area->vm_end);
    if (const int error = visit(*area, std::exchange(address, stop), stop)) return error;
  }
  return 0;
}

// Advice about the order of accesses changes nothing.
int madvise_call(unsigned long address, size_t size, int advice) {
  const bool discards = advice == MADV_DONTNEED || advice == MADV_FREE;
  if (!discards && (advice < MADV_NORMAL || advice > MADV_WILLNEED)) return -EINVAL;
  return for_each_area(address, size,
                       [=](vm_area_struct& area, unsigned long start, unsigned long end) {
                         if (discards && area.vm_flags & VM_PFNMAP) return -EINVAL;
                         if (discards && !(area.vm_flags & VM_SHARED))
                           clear_ptes(*area.vm_mm, start, end);
                         return 0;
                       });
}

int msync_call(unsigned long address, size_t size) {
  return for_each_area(address, size, [](vm_area_struct& area, unsigned long, unsigned long) {
    file* mapped = area.vm_flags & VM_SHARED ? area.vm_file : nullptr;
    return mapped && mapped->f_op->fsync ? mapped->f_op->fsync(mapped, 0, LLONG_MAX, 1) : 0;
  });
}

int mincore_call(unsigned long address, size_t size, u8* result) {
  return for_each_area(address, size,
                       [&](vm_area_struct& area, unsigned long start, unsigned long end) {
                         for (; start < end; start += PAGE_SIZE)
                           write_user<u8>(result++, get_pte(*area.vm_mm, start) != 0);
                         return 0;
                       });
}

// Nothing is ever swapped out, so locking a page is bringing it in.
int mlock_call(unsigned long address, size_t size) {
  return for_each_area(address & PAGE_MASK, size + offset_in_page(address),
                       [](vm_area_struct& area, unsigned long start, unsigned long end) {
                         for (; start < end; start += PAGE_SIZE) {
                           if (handle_fault(*area.vm_mm, start, false) == Fault::kNoMemory)
                             return -ENOMEM;
                         }
                         return 0;
                       });
}

int munlock_call(unsigned long address, size_t size) {
  return for_each_area(address & PAGE_MASK, size,
                       [](vm_area_struct&, unsigned long, unsigned long) { return 0; });
}

long mremap_call(unsigned long address, size_t size, size_t new_size, unsigned flags) {
  return flags & ~MREMAP_MAYMOVE ? -EINVAL : sys_mremap(address, size, new_size, flags);
}

std::vector<SystemCall> calls() {
  return {
      {"brk", 45, 214, sys_brk, ".="},
      {"munmap", 91, 215, vm_munmap},
      {"mprotect", 125, 226, sys_mprotect, "..p"},
      {"mremap", 163, 216, mremap_call, "....="},
      {"madvise", 220, 233, madvise_call},
      {"msync", 144, 227, msync_call},
      {"mincore", 219, 232, mincore_call},
      {"mlock", 150, 228, mlock_call},
      {"munlock", 151, 229, munlock_call},
      {"cacheflush", 0xf0002, kNoNumber,
       +[](unsigned long start, unsigned long end) { return forget_code(start, end), 0; }},

  };
}

const SystemCalls kCalls(calls);

}  // namespace

}  // namespace drydock
