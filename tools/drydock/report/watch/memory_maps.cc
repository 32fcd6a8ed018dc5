// Processes' areas and page faults.
#include <algorithm>

#include "fs/procfs.h"
#include "kernel/core/entries.h"
#include "kernel/core/trace_events.h"
#include "kernel/mm/events.h"
#include "kernel/vm/page_table.h"
#include "linux/sched.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock::watch {
namespace {

constexpr size_t kMostAreas = 64;

MemoryMap::Area describe(const vm_area_struct& area) {
  const auto letter = [&](vm_flags_t flag, const char* letters) {
    return letters[!(area.vm_flags & flag)];
  };
  const mm_struct& mm = *area.vm_mm;
  MemoryMap::Area shown{static_cast<uint32_t>(area.vm_start),
                        static_cast<uint32_t>(area.vm_end),
                        {letter(VM_READ, "r-"), letter(VM_WRITE, "w-"), letter(VM_EXEC, "x-"),
                         letter(VM_MAYSHARE, "sp")},
                        name_of_area(area)};
  // A stack's pages are at its end.
  const size_t count = std::min(vma_pages(&area), MemoryMap::kMostPagesShown);
  for (size_t i = 0; i < count; ++i) {
    const size_t page = i < count / 2 ? i : vma_pages(&area) - count + i;
    const Pte pte = get_pte(mm, area.vm_start + page * PAGE_SIZE);
    shown.pages += !pte ? '.' : pte & kPteWrite ? 'w' : 'r';
  }
  return shown;
}

void note_map(const task_struct& task, const mm_struct& mm) {
  if (recording->maps.size() >= Recording::kMostMaps || list_empty(&mm.mmap)) return;
  MemoryMap& map = recording->maps.emplace_back(MemoryMap{task.comm, task.tgid, present()});
  for (const vm_area_struct& area : entries<&vm_area_struct::vm_node>(mm.mmap)) {
    if (map.areas.size() < kMostAreas) map.areas.push_back(describe(area));
  }
}

// A task that has started another program has another name, and that always begins with a fault.
void on_fault(event::PageFault& e) {
  if (running_track().kind == "task" && running_track().name != cpu.current->comm)
    change_task(cpu.current->comm);
  record(recorded::Fault{static_cast<uint32_t>(e.address), e.write, cpu.current->tgid});
}

}  // namespace

void watch_memory_maps() {
  observe<event::AddressSpaceEnding>([](auto& e) { note_map(*cpu.current, *e.mm); });
  observe(on_fault);
}

void note_live_maps() {
  for (const task_struct& task : entries<&task_struct::tasks>(init_task.tasks)) {
    if (task.mm && task.pid == task.tgid) note_map(task, *task.mm);
  }
}

}  // namespace drydock::watch
