// vmalloc(). The host cannot show one page at two addresses, so an area is a run of adjacent pages
// at their usual ones. A flag on each keeps it from whatever Linux would keep it from, such as DMA.
#include "linux/vmalloc.h"

#include <map>

#include "kernel/check/findings.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"

namespace drydock {
namespace {

struct Area {
  size_t pages;  // The last is a guard.
  bool is_for_users = false;
};

std::map<const void*, Area> areas;

}  // namespace

void* __vmalloc(unsigned long size, gfp_t gfp) {
  if (!begin_allocation(gfp) || WARN(!size, "vmalloc() of 0 bytes") || size > UINT32_MAX)
    return nullptr;
  const size_t pages = PFN_UP(size) + 1;
  page* first = take_run_of_pages(pages);
  if (!first) return nullptr;
  for (size_t i = 0; i < pages; ++i) first[i].flags = BIT(PG_vmalloc);
  void* area = page_address(first);
  areas[area] = {pages};
  notify(event::Allocated{area, size, pages * PAGE_SIZE});
  return gfp & __GFP_ZERO ? std::memset(area, 0, PAGE_ALIGN(size)) : area;
}

void* vmalloc_user(unsigned long size) {
  void* area = vzalloc(size);
  if (area) areas[area].is_for_users = true;
  return area;
}

void vfree(const void* area) {
  in_interrupt_context() ? spend() : might_sleep();
  if (!area) return;
  const auto found = areas.extract(area);
  if (!found) {
    if (is_dram_pointer(area) && notify(event::Freeing{area}).refused) return;
    return report(Kind::kBadFree, "vfree() of memory that is not from vmalloc()");
  }
  // A page that a process has mapped stays until it is unmapped.
  notify(event::Returned{area});
  for (size_t i = 0; i < found.mapped().pages; ++i) {
    page* each = virt_to_page(area) + i;
    each->flags = 0;
    put_page(each);
  }
}

bool is_vmalloc_addr(const void* pointer) {
  return is_dram_pointer(pointer) && virt_to_page(pointer)->flags & BIT(PG_vmalloc);
}

page* vmalloc_to_page(const void* pointer) {
  return is_vmalloc_addr(pointer) ? virt_to_page(pointer) : nullptr;
}

int remap_vmalloc_range(vm_area_struct* vma, void* area, unsigned long first) {
  const auto found = areas.find(area);
  const size_t count = PFN_DOWN(vma->vm_end - vma->vm_start);
  if (found == areas.end() || !found->second.is_for_users ||
      size_add(first, count) >= found->second.pages)
    return -EINVAL;
  for (size_t i = 0; i < count; ++i) {
    if (const int error =
            vm_insert_page(vma, vma->vm_start + i * PAGE_SIZE, virt_to_page(area) + first + i))
      return error;
  }
  vm_flags_set(vma, VM_DONTEXPAND | VM_DONTDUMP);
  return 0;
}

// Linux falls back only if memory is fragmented. Doing so whenever it could shows up the drivers
// that count on it not happening.
void* kvmalloc(size_t size, gfp_t gfp) {
  return size > PAGE_SIZE && gfpflags_allow_blocking(gfp) ? __vmalloc(size, gfp)
                                                          : kmalloc(size, gfp);
}

void kvfree(const void* object) { is_vmalloc_addr(object) ? vfree(object) : kfree(object); }

}  // namespace drydock
