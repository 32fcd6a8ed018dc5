// The areas of an address space: making, splitting, copying and removing them.
#include <algorithm>

#include "kernel/core/entries.h"
#include "kernel/core/trace_events.h"
#include "kernel/process/process.h"
#include "kernel/sched/scheduler.h"
#include "kernel/vm/page_table.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

constexpr unsigned long kLowestAddress = 0x8000;
constexpr unsigned long kHeapStart = 0x0100'0000;
constexpr unsigned long kMmapBase = 0x7700'0000;
// Areas are in the host's memory, so there is a limit for the whole board as well.
constexpr int kMostAreas = 65530, kMostAreasInAll = 1 << 20;
constexpr vm_flags_t kRights = VM_READ | VM_WRITE | VM_EXEC;
constexpr vm_flags_t kMayRights = VM_MAYREAD | VM_MAYWRITE | VM_MAYEXEC;
static_assert(VM_READ == PROT_READ && VM_WRITE == PROT_WRITE && VM_EXEC == PROT_EXEC &&
              kMayRights == kRights << 4);

DECLARE_WAIT_QUEUE_HEAD(areas_unlocked);

int all_areas;

bool may_grow(const mm_struct& mm, size_t size) {
  return mm.total_vm * PAGE_SIZE + size <= limit_of(RLIMIT_AS);
}

bool has_too_many_areas(const mm_struct& mm) {
  return mm.map_count >= kMostAreas || all_areas >= kMostAreasInAll;
}

void link(vm_area_struct& area) {
  ++all_areas;
  mm_struct& mm = *area.vm_mm;
  vm_area_struct* next = find_vma(&mm, area.vm_end);
  list_add_tail(&area.vm_node, next ? &next->vm_node : &mm.mmap);
  space_of(mm).by_end[area.vm_end] = &area;
  ++mm.map_count;
  ++space_of(mm).version;
}

void open_copy(vm_area_struct& area) {
  if (area.vm_file) get_file(area.vm_file);
  if (area.vm_ops && area.vm_ops->open) area.vm_ops->open(&area);
}

void remove(vm_area_struct* area) {
  AddressSpace& mm = space_of(*area->vm_mm);
  clear_ptes(mm, area->vm_start, area->vm_end);
  list_del(&area->vm_node);
  mm.by_end.erase(area->vm_end);
  mm.search_from = std::clamp(area->vm_end, mm.search_from, mm.mmap_base);
  --mm.map_count;
  --all_areas;
  mm.total_vm -= vma_pages(area);
  if (area->vm_ops && area->vm_ops->close) area->vm_ops->close(area);
  if (area->vm_file) release_mapped_file(area->vm_file);
  delete area;
}

void forget_code(const vm_area_struct& area) {
  if (area.vm_flags & VM_EXEC && mmu_hooks.code_changed)
    mmu_hooks.code_changed(area.vm_start, area.vm_end);
}

void extend(vm_area_struct& area, unsigned long end) {
  AddressSpace& mm = space_of(*area.vm_mm);
  mm.total_vm += PFN_DOWN(end - area.vm_end);
  mm.by_end.erase(std::exchange(area.vm_end, end));
  mm.by_end[end] = &area;
}

void split_at(mm_struct& mm, unsigned long address) {
  vm_area_struct* upper = vma_lookup(&mm, address);
  if (!upper || upper->vm_start == address) return;
  auto* lower = new vm_area_struct(*upper);
  lower->vm_end = upper->vm_start = address;
  upper->vm_pgoff += vma_pages(lower);
  link(*lower);
  open_copy(*lower);
}

// A thread's heap grows by mprotect(), a page at a time, and must not become an area a page.
void merge_with_previous(vm_area_struct& area) {
  vm_area_struct* previous = vma_lookup(area.vm_mm, area.vm_start - 1);
  if (!previous || previous->vm_file || area.vm_file || previous->vm_flags != area.vm_flags) return;
  area.vm_pgoff = previous->vm_pgoff;
  area.vm_start = std::exchange(previous->vm_start, previous->vm_end);
  remove(previous);
}

bool is_free(mm_struct& mm, unsigned long start, unsigned long size) {
  const vm_area_struct* next = find_vma(&mm, start);
  return start >= kLowestAddress && start <= TASK_SIZE - size &&
         (!next || next->vm_start >= start + size);
}

// Gives 0 if there is no gap.
unsigned long find_gap_below(mm_struct& mm, unsigned long end, unsigned long size) {
  while (end >= kLowestAddress + size) {
    if (is_free(mm, end - size, size)) return space_of(mm).search_from = end - size;
    end = find_vma(&mm, end - size)->vm_start;
  }
  return 0;
}

long place(mm_struct& mm, unsigned long wanted, unsigned long size, bool fixed) {
  if (fixed) {
    if (wanted > TASK_SIZE - size) return -ENOMEM;
    if (!PAGE_ALIGNED(wanted)) return -EINVAL;
    if (wanted < kLowestAddress) return -EPERM;
    vm_munmap(wanted, size);
  }
  if (is_free(mm, wanted & PAGE_MASK, size)) return wanted & PAGE_MASK;
  unsigned long found = find_gap_below(mm, space_of(mm).search_from, size);
  if (!found) found = find_gap_below(mm, mm.mmap_base, size);
  return found ? static_cast<long>(found) : -ENOMEM;
}

int check_file(const file& mapped, vm_flags_t& flags) {
  if (flags & VM_SHARED && !(mapped.f_mode & FMODE_WRITE)) {
    if (flags & VM_WRITE) return -EACCES;
    flags &= ~VM_MAYWRITE;
  }
  if (!(mapped.f_mode & FMODE_READ)) return -EACCES;
  return mapped.f_op->mmap ? 0 : -ENODEV;
}

// Shared anonymous memory has no file for a child to find its pages in, so they all exist at once.
int populate(vm_area_struct& area) {
  for (unsigned long address = area.vm_start; address < area.vm_end; address += PAGE_SIZE) {
    page* fresh = alloc_user_page(__GFP_ZERO);
    if (!fresh) return -ENOMEM;
    const int error = vm_insert_page(&area, address, fresh);
    put_page(fresh);
    if (error) return error;
  }
  return 0;
}

}  // namespace

void mmap_read_lock(mm_struct* mm) {
  AddressSpace& space = space_of(*mm);
  if (space.locked_by) wait_until(areas_unlocked, [&] { return !space.locked_by; });
  space.locked_by = cpu.current;
}

void mmap_read_unlock(mm_struct* mm) {
  space_of(*mm).locked_by = nullptr;
  wake_up_all(&areas_unlocked);
}

AreasLock::AreasLock(mm_struct& mm)
    : space_(space_of(mm)), outermost_(space_.locked_by != cpu.current) {
  if (outermost_) mmap_read_lock(&mm);
}

AreasLock::~AreasLock() {
  if (outermost_) mmap_read_unlock(&space_);
}

vm_area_struct* find_vma(mm_struct* mm, unsigned long address) {
  const auto& areas = space_of(*mm).by_end;
  const auto found = areas.upper_bound(address);
  return found == areas.end() ? nullptr : found->second;
}

vm_area_struct* vma_lookup(mm_struct* mm, unsigned long address) {
  vm_area_struct* area = find_vma(mm, address);
  return area && area->vm_start <= address ? area : nullptr;
}

mm_struct* create_mm() {
  static u64 last_id;
  auto* mm = new AddressSpace{};
  mm->id = ++last_id;
  INIT_LIST_HEAD(&mm->mmap);
  mm->mmap_base = mm->search_from = kMmapBase;
  mm->start_brk = mm->brk = kHeapStart;
  return mm;
}

mm_struct* duplicate_mm(mm_struct& original) {
  const AreasLock lock(original);
  if (all_areas + original.map_count > kMostAreasInAll) return nullptr;
  mm_struct* mm = create_mm();
  mm->mmap_base = space_of(*mm).search_from = original.mmap_base;
  mm->start_brk = original.start_brk;
  mm->brk = original.brk;
  if (file* executable = (space_of(*mm).image = space_of(original).image).executable)
    get_file(executable);
  for (const vm_area_struct& area : entries<&vm_area_struct::vm_node>(original.mmap)) {
    if (area.vm_flags & VM_DONTCOPY) continue;
    auto* copy = new vm_area_struct(area);
    copy->vm_mm = mm;
    link(*copy);
    mm->total_vm += vma_pages(copy);
    open_copy(*copy);
    if (!(area.vm_flags & VM_SHARED)) revoke_ptes(original, area.vm_start, area.vm_end, kPteWrite);
    if (!copy_ptes(original, *mm, area.vm_start, area.vm_end, area.vm_start)) {
      put_mm(mm);
      return nullptr;
    }
  }
  return mm;
}

mm_struct* get_mm(mm_struct* mm) {
  ++space_of(*mm).users;
  return mm;
}

void put_mm(mm_struct* mm) {
  if (--space_of(*mm).users) return;
  if (file* executable = space_of(*mm).image.executable) release_mapped_file(executable);
  notify(event::AddressSpaceEnding{mm});
  for (vm_area_struct& area : entries<&vm_area_struct::vm_node>(mm->mmap)) remove(&area);
  free_page_tables(*mm);
  delete &space_of(*mm);
}

unsigned long vm_mmap(file* file, unsigned long address, unsigned long size, unsigned long prot,
                      unsigned long flags, unsigned long offset) {
  might_sleep();
  mm_struct* mm = cpu.current->mm;
  if (!mm || !size || !PAGE_ALIGNED(offset) || !(flags & (MAP_SHARED | MAP_PRIVATE)))
    return -EINVAL;
  if (size > TASK_SIZE || has_too_many_areas(*mm)) return -ENOMEM;
  const AreasLock lock(*mm);
  size = PAGE_ALIGN(size);
  vm_flags_t rights =
      (prot & kRights) | kMayRights | (flags & MAP_SHARED ? VM_SHARED | VM_MAYSHARE : 0);
  if (const int error = file ? check_file(*file, rights) : 0) return error;
  const unsigned long start = place(*mm, address, size, flags & MAP_FIXED);
  if (IS_ERR_VALUE(start)) return start;
  if (!may_grow(*mm, size)) return -ENOMEM;

  vm_area_struct area{.vm_start = start,
                      .vm_end = start + size,
                      .vm_mm = mm,
                      .vm_flags = rights,
                      .vm_pgoff = file ? PFN_DOWN(offset) : 0,
                      .vm_file = file};
  auto* added = new vm_area_struct(area);
  if (const int error = file                 ? file->f_op->mmap(file, added)
                        : rights & VM_SHARED ? populate(*added)
                                             : 0) {
    clear_ptes(*mm, start, start + size);
    delete added;
    return error;
  }
  if (file) get_file(file);
  link(*added);
  mm->total_vm += PFN_DOWN(size);
  return start;
}

int vm_munmap(unsigned long address, size_t size) {
  might_sleep();
  mm_struct* mm = cpu.current->mm;
  if (!mm || !size || !PAGE_ALIGNED(address) || size > TASK_SIZE || address > TASK_SIZE - size)
    return -EINVAL;
  const AreasLock lock(*mm);
  const unsigned long end = address + PAGE_ALIGN(size);
  const vm_area_struct* around = vma_lookup(mm, address);
  if (around && around->vm_start < address && around->vm_end > end && has_too_many_areas(*mm))
    return -ENOMEM;
  split_at(*mm, address);
  split_at(*mm, end);
  for (vm_area_struct* area; (area = find_vma(mm, address)) && area->vm_start < end;) {
    forget_code(*area);
    remove(area);
  }
  return 0;
}

int sys_mprotect(unsigned long address, size_t size, unsigned long prot) {
  mm_struct& mm = *cpu.current->mm;
  if (!PAGE_ALIGNED(address) || prot & ~kRights) return -EINVAL;
  if (size > TASK_SIZE || address > TASK_SIZE - size) return -ENOMEM;
  const AreasLock lock(mm);
  for (const unsigned long end = address + PAGE_ALIGN(size); address < end;) {
    const vm_area_struct* whole = vma_lookup(&mm, address);
    if (!whole) return -ENOMEM;
    if (prot & ~(whole->vm_flags >> 4)) return -EACCES;
    if (has_too_many_areas(mm)) return -ENOMEM;
    const unsigned long stop = std::min(end, whole->vm_end);
    split_at(mm, address);
    split_at(mm, stop);
    vm_area_struct& area = *vma_lookup(&mm, address);
    forget_code(area);
    area.vm_flags = (area.vm_flags & ~kRights) | prot;
    revoke_ptes(mm, address, stop, kPteRead | kPteWrite);
    merge_with_previous(area);
    address = stop;
  }
  return 0;
}

unsigned long sys_brk(unsigned long wanted) {
  AddressSpace& mm = space_of(*cpu.current->mm);
  if (wanted < mm.start_brk || wanted > TASK_SIZE) return mm.brk;
  const AreasLock lock(mm);
  const unsigned long old_end = PAGE_ALIGN(mm.brk);
  const unsigned long end = PAGE_ALIGN(wanted);
  if (end < old_end) vm_munmap(end, old_end - end);
  if (end > old_end) {
    if (!is_free(mm, old_end, end - old_end) || !may_grow(mm, end - old_end)) return mm.brk;
    constexpr vm_flags_t kHeapFlags = VM_READ | VM_WRITE | kMayRights;
    vm_area_struct* heap = vma_lookup(&mm, old_end - 1);
    if (heap && old_end > mm.start_brk && !heap->vm_file && heap->vm_flags == kHeapFlags) {
      extend(*heap, end);
    } else {
      link(*new vm_area_struct{
          .vm_start = old_end, .vm_end = end, .vm_mm = &mm, .vm_flags = kHeapFlags});
      mm.total_vm += PFN_DOWN(end - old_end);
    }
  }
  return mm.brk = wanted;
}

long sys_mremap(unsigned long address, size_t size, size_t new_size, bool may_move) {
  mm_struct& mm = *cpu.current->mm;
  if (!PAGE_ALIGNED(address) || !size || !new_size || size > TASK_SIZE) return -EINVAL;
  if (new_size > TASK_SIZE) return -ENOMEM;
  const AreasLock lock(mm);
  size = PAGE_ALIGN(size);
  new_size = PAGE_ALIGN(new_size);
  vm_area_struct* area = vma_lookup(&mm, address);
  if (!area || size > area->vm_end - address) return -EFAULT;
  if (new_size < size) vm_munmap(address + new_size, size - new_size);
  if (new_size <= size) return static_cast<long>(address);
  if (area->vm_file || area->vm_flags & VM_SHARED) return -EINVAL;
  if (!may_grow(mm, new_size - size)) return -ENOMEM;
  if (is_free(mm, address + size, new_size - size)) {
    extend(*area, address + new_size);
    return static_cast<long>(address);
  }
  if (!may_move) return -ENOMEM;
  const unsigned long moved =
      vm_mmap(nullptr, 0, new_size, area->vm_flags & kRights, MAP_PRIVATE, 0);
  if (IS_ERR_VALUE(moved)) return static_cast<long>(moved);
  const bool copied = copy_ptes(mm, mm, address, address + size, moved);
  copied ? vm_munmap(address, size) : vm_munmap(moved, new_size);
  return copied ? static_cast<long>(moved) : -ENOMEM;
}

void unmap_mapping_range(address_space* mapping, loff_t start, loff_t size, int even_cows) {
  const pgoff_t first = PFN_DOWN(start);
  const pgoff_t end = size ? first + PFN_UP(size) : ULONG_MAX;
  for (const task_struct& task : entries<&task_struct::tasks>(init_task.tasks)) {
    if (!task.mm) continue;
    for (const vm_area_struct& area : entries<&vm_area_struct::vm_node>(task.mm->mmap)) {
      if (!area.vm_file || area.vm_file->f_mapping != mapping) continue;
      const bool keeps_copies = !even_cows && !(area.vm_flags & VM_SHARED);
      for (pgoff_t index = std::max(first, area.vm_pgoff);
           index < std::min(end, area.vm_pgoff + vma_pages(&area)); ++index) {
        const unsigned long address = area.vm_start + (index - area.vm_pgoff) * PAGE_SIZE;
        if (!keeps_copies || !(get_pte(*task.mm, address) & kPteWrite))
          clear_ptes(*task.mm, address, address + PAGE_SIZE);
      }
    }
  }
}

}  // namespace drydock
