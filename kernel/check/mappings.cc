// DMA mappings: that the API is used in matching pairs, that the CPU keeps out of what a device
// owns, and that a device keeps within what is mapped for it.
#include <algorithm>
#include <array>

#include "kernel/check/checkers.h"
#include "kernel/check/shadow.h"
#include "kernel/dma/events.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"

namespace drydock {
namespace {

using event::DmaRange;

constexpr std::array kDirections{"DMA_BIDIRECTIONAL", "DMA_TO_DEVICE", "DMA_FROM_DEVICE"};
constexpr std::array kMappers{"dma_map_single", "dma_map_page", "dma_alloc_coherent"};
constexpr size_t kRemembered = 256;

struct Mapping : DmaRange {
  Site mapped;
  Site changed;   // Where it was last synced for the CPU, or freed, or unmapped.
  uint32_t next;  // Of those that start in the same page, or of the spare ones.
  bool live;
  bool checked;
  bool given_to_cpu;
  bool memory_freed;

  bool holds(dma_addr_t address, size_t bytes = 1) const {
    return uint64_t{address - handle} + bytes <= size;
  }
  shadow::Mark owned_mark() const {
    return direction == DMA_TO_DEVICE ? shadow::kDeviceReads : shadow::kDeviceWrites;
  }
};

// An unmapped one waits in a queue before its record is used again, to explain a late access.
std::vector<Mapping> mappings(1);  // The first stands for none.
uint32_t oldest_spare, newest_spare, spare_count;
uint32_t* first_in_page;
uint32_t most_pages_spanned;

// The link to a live mapping that starts at or below `address` and suits, or null.
template <class Suits>
uint32_t* find_link(dma_addr_t address, uint32_t pages_back, Suits suits) {
  if (!dram->range().contains(soc::PhysAddr(address))) return nullptr;
  const uint32_t page = PFN_DOWN(address - raw(dram->range().start));
  for (uint32_t back = 0; back <= std::min(pages_back, page); ++back) {
    for (uint32_t* link = &first_in_page[page - back]; *link; link = &mappings[*link].next) {
      if (suits(mappings[*link])) return link;
    }
  }
  return nullptr;
}

template <class Suits>
Mapping* find(dma_addr_t address, Suits suits) {
  const uint32_t* link = find_link(address, most_pages_spanned, suits);
  return link ? &mappings[*link] : nullptr;
}

Mapping* find_holding(dma_addr_t address) {
  return find(address,
              [=](const Mapping& each) { return each.holds(address) && !each.memory_freed; });
}

// The latest mapping of an address that is mapped no longer, or whose memory has been freed.
const Mapping& former(dma_addr_t address) {
  const Mapping* found =
      find(address, [=](const Mapping& each) { return each.holds(address) && each.memory_freed; });
  if (found) return *found;
  for (uint32_t each = oldest_spare; each; each = mappings[each].next) {
    if (mappings[each].holds(address)) found = &mappings[each];
  }
  return found ? *found : mappings[0];
}

void mark(dma_addr_t handle, size_t size, shadow::Mark value) {
  shadow::mark(phys_to_virt(handle), size, value);
}

void on_mapped(event::DmaMapped& e) {
  uint32_t number = oldest_spare;
  if (spare_count > kRemembered) {
    oldest_spare = mappings[number].next;
    --spare_count;
  } else {
    number = mappings.size();
    mappings.emplace_back();
  }
  uint32_t& first = first_in_page[PFN_DOWN(e.handle - raw(dram->range().start))];
  const bool coherent = e.shape == DmaRange::kCoherent;
  // Field by field, since a wider load of what has just been stored stalls the host's CPU.
  Mapping& added = mappings[number];
  added.dev = e.dev;
  added.handle = e.handle;
  added.size = e.size;
  added.direction = e.direction;
  added.shape = e.shape;
  added.mapped = calling_site();
  added.changed = {};
  added.next = std::exchange(first, number);
  added.live = true;
  added.checked = coherent;
  added.given_to_cpu = added.memory_freed = false;
  if (coherent) {
    const uint8_t* memory = soc::Dram::uncached(soc::PhysAddr(e.handle));
    shadow::mark(memory, PAGE_ALIGN(e.size), shadow::kRedZone);
    return shadow::mark(memory, ALIGN(e.size, shadow::kGranule), shadow::kCoherent);
  }
  most_pages_spanned =
      std::max<uint32_t>(most_pages_spanned, PFN_DOWN(offset_in_page(e.handle) + e.size));
  if (shadow::first_marked(phys_to_virt(e.handle), e.size)) [[unlikely]] {
    // Several transfers may read one buffer at once.
    return check_range(phys_to_virt(e.handle), e.size, e.direction != DMA_TO_DEVICE);
  }
  if (e.synced) mark(e.handle, e.size, added.owned_mark());
}

void on_checked(event::DmaChecked& e) {
  const uint32_t* link = find_link(
      e.handle, 0, [&](const Mapping& each) { return each.handle == e.handle && !each.checked; });
  if (link) mappings[*link].checked = true;
}

void check_pair(const Mapping& mapping, const DmaRange& e) {
  const Notes notes{{"mapped here", mapping.mapped}};
  if (e.shape != mapping.shape) {
    report(Kind::kDmaApi, notes, "undoes %s() as if it had been %s()", kMappers[mapping.shape],
           kMappers[e.shape]);
  } else if (e.size != mapping.size) {
    report(Kind::kDmaApi, notes, "unmaps %u bytes of a mapping of %u", e.size, mapping.size);
  } else if (e.direction != mapping.direction) {
    report(Kind::kDmaApi, notes, "unmaps as %s what was mapped as %s", kDirections[e.direction],
           kDirections[mapping.direction]);
  } else if (e.dev != mapping.dev) {
    report(Kind::kDmaApi, notes, "unmaps what was mapped for another device");
  }
}

// The memory may have been freed meanwhile, or have been marked by no mapping at all.
void give_to_cpu(const Mapping& mapping, dma_addr_t start, dma_addr_t end) {
  if (!mapping.memory_freed && start < end &&
      *shadow::of(phys_to_virt(end - 1)) < shadow::kAfterGlobal)
    mark(start, end - start, shadow::kGood);
}

void on_unmapping(event::DmaUnmapping& e) {
  uint32_t* link = find_link(e.handle, 0, [&](const Mapping& each) {
    return each.handle == e.handle && each.direction == e.direction && each.shape == e.shape &&
           each.size == e.size && each.dev == e.dev;
  });
  if (!link) [[unlikely]] {
    link = find_link(e.handle, 0, [&](const Mapping& each) { return each.handle == e.handle; });
    if (!link) {
      e.refused = true;
      return report(Kind::kDmaApi, {{"it was unmapped here", former(e.handle).changed}},
                    "unmaps the DMA address %pad, which is not mapped", &e.handle);
    }
    check_pair(mappings[*link], e);
    e.refused = e.shape == DmaRange::kCoherent && mappings[*link].shape != e.shape;
  }
  const uint32_t number = std::exchange(*link, mappings[*link].next);
  Mapping& gone = mappings[number];
  if (!gone.checked) [[unlikely]]
    report_at(gone.mapped, Kind::kDmaApi, {}, "never checks this mapping with dma_mapping_error()");
  if (gone.shape == DmaRange::kCoherent) {
    shadow::mark(soc::Dram::uncached(soc::PhysAddr(gone.handle)), PAGE_ALIGN(gone.size),
                 shadow::kFreed);
  } else {
    give_to_cpu(gone, gone.handle, gone.handle + gone.size);
  }
  gone.changed = calling_site();
  gone.live = false;
  gone.next = 0;
  (spare_count++ ? mappings[newest_spare].next : oldest_spare) = number;
  newest_spare = number;
}

void on_syncing(event::DmaSyncing& e) {
  if (!e.size) return;
  Mapping* mapping = find(e.handle, [&](const Mapping& each) {
    return each.holds(e.handle, e.size) && !each.memory_freed &&
           (each.direction == e.direction || each.direction == DMA_BIDIRECTIONAL);
  });
  if (!mapping) [[unlikely]] {
    mapping = find_holding(e.handle);
    if (!mapping) {
      return report(Kind::kDmaApi, {{"it was unmapped here", former(e.handle).changed}},
                    "syncs the DMA address %pad, which is not mapped", &e.handle);
    }
    const Notes notes{{"mapped here", mapping->mapped}};
    if (mapping->holds(e.handle, e.size)) {
      report(Kind::kDmaApi, notes, "syncs as %s what was mapped as %s", kDirections[e.direction],
             kDirections[mapping->direction]);
    } else {
      report(Kind::kDmaApi, notes, "syncs %u bytes at offset %u of a mapping of %u", e.size,
             e.handle - mapping->handle, mapping->size);
    }
  }
  if (mapping->shape == DmaRange::kCoherent) return;
  // The cache works in whole lines.
  const dma_addr_t start =
      std::max<dma_addr_t>(ALIGN_DOWN(e.handle, L1_CACHE_BYTES), mapping->handle);
  const dma_addr_t end = std::min<uint64_t>(ALIGN(uint64_t{e.handle} + e.size, L1_CACHE_BYTES),
                                            mapping->handle + mapping->size);
  if (e.for_device) {
    const dma_addr_t exact_end = std::min<uint64_t>(end, uint64_t{e.handle} + e.size);
    return mark(e.handle, exact_end - e.handle, mapping->owned_mark());
  }
  mapping->given_to_cpu = true;
  mapping->changed = calling_site();
  give_to_cpu(*mapping, start, end);
}

void on_freed(event::Freed& e) {
  const dma_addr_t start = virt_to_phys(e.object);
  const uint32_t pages_back = PFN_DOWN(offset_in_page(start) + e.room - 1);
  while (const uint32_t* link = find_link(start + e.room - 1, pages_back, [&](const Mapping& each) {
           return each.handle - start < e.room && !each.memory_freed;
         })) {
    Mapping& mapping = mappings[*link];
    mapping.memory_freed = true;
    mapping.changed = calling_site();
    report(Kind::kDmaOwnership, {{"mapped here", mapping.mapped}},
           "frees a buffer that is still mapped for DMA");
  }
}

void report_stray(dma_addr_t address, size_t size, const char* verb) {
  if (const Mapping* mapping = find_holding(address)) {
    if (!mapping->holds(address, size)) {
      return report_at(mapping->mapped, Kind::kDmaUnmapped, {},
                       "the device %s %zu bytes at offset %u of this mapping of %u", verb, size,
                       address - mapping->handle, mapping->size);
    }
    return report_at(mapping->mapped, Kind::kDmaUnmapped, {},
                     "the device %s a buffer that is mapped as %s", verb,
                     kDirections[mapping->direction]);
  }
  if (const Mapping& gone = former(address); gone.changed) {
    return report_at(gone.changed, Kind::kDmaUnmapped, {{"mapped here", gone.mapped}},
                     "the device %s memory after this has %s it", verb,
                     gone.live ? "freed" : "unmapped");
  }
  report_at(last_descriptor_store(), Kind::kDmaUnmapped, {},
            "the device %s %zu bytes at %pad, which is not mapped; this is the last store to a "
            "descriptor",
            verb, size, &address);
}

void on_device_access(soc::PhysAddr target, size_t size, bool writes) {
  const dma_addr_t address = raw(target);
  const Mapping* mapping = find(address, [=](const Mapping& each) {
    return each.holds(address, size) && !each.memory_freed &&
           each.direction != (writes ? DMA_TO_DEVICE : DMA_FROM_DEVICE);
  });
  const char* verb = writes ? "writes" : "reads";
  if (!mapping) [[unlikely]]
    return report_stray(address, size, verb);
  const dma_addr_t whole = ALIGN(address, shadow::kGranule);
  if (mapping->given_to_cpu && whole + shadow::kGranule <= address + size &&
      !*shadow::of(phys_to_virt(whole))) [[unlikely]] {
    report_at(mapping->changed, Kind::kDmaOwnership, {{"mapped here", mapping->mapped}},
              "the device %s a buffer that this gave to the CPU, and nothing synced back", verb);
  }
}

}  // namespace

void watch_mappings() {
  static const soc::HostMemory links(0, PFN_DOWN(dram->range().size) * sizeof(uint32_t));
  first_in_page = reinterpret_cast<uint32_t*>(links.data());
  dram->on_streaming_access = on_device_access;
  observe(on_mapped);
  observe(on_checked);
  observe(on_unmapping);
  observe(on_syncing);
  observe(on_freed);
}

void report_device_buffer_access(const char* bad, bool writes) {
  const Mapping* mapping = find_holding(virt_to_phys(bad));
  report(Kind::kDmaOwnership, {{"mapped here", mapping ? mapping->mapped : Site()}},
         "%s a buffer that the device owns", writes ? "writes to" : "reads");
}

void audit_mappings(const Audit& audit) {
  for (const Mapping& each : mappings) {
    // A page pool's mappings go with its pages, and coherent memory is audited as memory.
    if (each.live && audit.covers({audit.since, each.dev}, each.mapped) &&
        each.mapped.function_called().starts_with("dma_map_"))
      report_at(each.mapped, Kind::kLeak, {}, "a DMA mapping is left behind %s", audit.when);
  }
}

}  // namespace drydock
