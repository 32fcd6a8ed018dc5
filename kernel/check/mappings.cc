// DMA mappings: that the API is used in matching pairs, that the CPU keeps out of what a device
// owns, and that a device keeps within what is mapped for it.
#include <algorithm>
#include <array>
#include <deque>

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

struct Interval {
  dma_addr_t start = U32_MAX;
  dma_addr_t end = 0;

  bool operator==(const Interval&) const = default;
};

struct Mapping : DmaRange {
  Mapping* next;  // Of those that start in the same page, or of the spare ones.
  // What was last marked as the device's, and bounds on what the CPU has been given since. A pool
  // syncs a whole buffer back each time, of which only a frame's worth need be marked again.
  Interval marked;
  Interval lent;
  bool live;
  bool checked;
  bool given_to_cpu;
  bool memory_freed;
  Site mapped;
  Site changed;  // Where it was last synced for the CPU, or freed, or unmapped.

  bool holds(dma_addr_t address, size_t bytes = 1) const {
    return uint64_t{address - handle} + bytes <= size;
  }
  shadow::Mark owned_mark() const {
    return direction == DMA_TO_DEVICE ? shadow::kDeviceReads : shadow::kDeviceWrites;
  }
};

// An unmapped one waits in a queue before its record is used again, to explain a late access.
std::deque<Mapping> mappings;
Mapping *oldest_spare, *newest_spare;
size_t spare_count;
Mapping** first_in_page;  // For every page of the bus.
uint32_t most_pages_spanned;

// The link to a live mapping that starts at or below `address` and suits, or null.
template <class Suits>
[[gnu::always_inline]] inline Mapping** find_link(dma_addr_t address, uint32_t pages_back,
                                                  Suits suits) {
  for (size_t page = PFN_DOWN(address);; --page, --pages_back) {
    for (Mapping** link = &first_in_page[page]; *link; link = &(*link)->next) {
      if (suits(**link)) return link;
    }
    if (!pages_back || !page) return nullptr;
  }
}

template <class Suits>
[[gnu::always_inline]] inline Mapping* find(dma_addr_t address, Suits suits) {
  Mapping** link = find_link(address, most_pages_spanned, suits);
  return link ? *link : nullptr;
}

Mapping* find_holding(dma_addr_t address) {
  return find(address,
              [=](const Mapping& each) { return each.holds(address) && !each.memory_freed; });
}

// The latest mapping of an address that is mapped no longer, or whose memory has been freed.
const Mapping& former(dma_addr_t address) {
  static const Mapping none{};
  const Mapping* found =
      find(address, [=](const Mapping& each) { return each.holds(address) && each.memory_freed; });
  if (found) return *found;
  for (const Mapping* each = oldest_spare; each; each = each->next) {
    if (each->holds(address)) found = each;
  }
  return found ? *found : none;
}

void mark(dma_addr_t start, dma_addr_t end, shadow::Mark value) {
  shadow::mark(phys_to_virt(start), end - start, value);
}

Mapping& unused_record() {
  if (spare_count <= kRemembered) [[unlikely]]
    return mappings.emplace_back();
  --spare_count;
  Mapping& oldest = *std::exchange(oldest_spare, oldest_spare->next);
  __builtin_prefetch(oldest_spare, 1);
  return oldest;
}

void on_mapped(event::DmaMapped& e) {
  // Field by field, since a wider load of what has just been stored stalls the host's CPU.
  Mapping& added = unused_record();
  added.dev = e.dev;
  added.handle = e.handle;
  added.size = e.size;
  added.direction = e.direction;
  added.shape = e.shape;
  added.next = std::exchange(first_in_page[PFN_DOWN(e.handle)], &added);
  added.marked = {};
  added.live = true;
  added.checked = added.given_to_cpu = added.memory_freed = false;
  added.mapped = calling_site();
  added.changed.inner = nullptr;
  if (e.shape == DmaRange::kCoherent) [[unlikely]] {
    added.checked = true;
    const uint8_t* memory = soc::Dram::uncached(soc::PhysAddr(e.handle));
    shadow::mark(memory, PAGE_ALIGN(e.size), shadow::kRedZone);
    return shadow::mark(memory, ALIGN(e.size, shadow::kGranule), shadow::kCoherent);
  }
  most_pages_spanned =
      std::max<uint32_t>(most_pages_spanned, PFN_DOWN(offset_in_page(e.handle) + e.size));
  if (!shadow::is_good(phys_to_virt(e.handle), e.size)) [[unlikely]] {
    // Several transfers may read one buffer at once.
    return check_range(phys_to_virt(e.handle), e.size, e.direction != DMA_TO_DEVICE);
  }
  if (e.synced) mark(e.handle, e.handle + e.size, added.owned_mark());
}

void on_checked(event::DmaChecked& e) {
  Mapping** link = find_link(
      e.handle, 0, [&](const Mapping& each) { return each.handle == e.handle && !each.checked; });
  if (link) (*link)->checked = true;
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
      *shadow::of(phys_to_virt(end - 1)) < shadow::kAfterGlobal) [[likely]]
    mark(start, end, shadow::kGood);
}

// Reports an unmapping that matches no mapping, and gives the one that it must have meant.
[[gnu::cold, gnu::noinline]] Mapping** link_meant(event::DmaUnmapping& e) {
  Mapping** link =
      find_link(e.handle, 0, [&](const Mapping& each) { return each.handle == e.handle; });
  e.refused = !link || (e.shape == DmaRange::kCoherent && (*link)->shape != e.shape);
  if (link) {
    check_pair(**link, e);
  } else {
    report(Kind::kDmaApi, {{"it was unmapped here", former(e.handle).changed}},
           "unmaps the DMA address %pad, which is not mapped", &e.handle);
  }
  return link;
}

void on_unmapping(event::DmaUnmapping& e) {
  Mapping** link = find_link(e.handle, 0, [&](const Mapping& each) {
    return each.handle == e.handle && each.direction == e.direction && each.size == e.size &&
           each.shape == e.shape && each.dev == e.dev;
  });
  if (!link && !(link = link_meant(e))) return;
  Mapping& gone = *std::exchange(*link, (*link)->next);
  if (!gone.checked) [[unlikely]]
    report_at(gone.mapped, Kind::kDmaApi, {}, "never checks this mapping with dma_mapping_error()");
  gone.changed = calling_site();
  gone.live = false;
  gone.next = nullptr;
  (spare_count++ ? newest_spare->next : oldest_spare) = &gone;
  newest_spare = &gone;
  if (gone.shape != DmaRange::kCoherent) [[likely]]
    return give_to_cpu(gone, gone.handle, gone.handle + gone.size);
  shadow::mark(soc::Dram::uncached(soc::PhysAddr(gone.handle)), PAGE_ALIGN(gone.size),
               shadow::kFreed);
}

// Likewise for a sync.
[[gnu::cold, gnu::noinline]] Mapping* mapping_meant(event::DmaSyncing& e) {
  Mapping* mapping = find_holding(e.handle);
  if (!mapping) {
    report(Kind::kDmaApi, {{"it was unmapped here", former(e.handle).changed}},
           "syncs the DMA address %pad, which is not mapped", &e.handle);
  } else if (const Notes notes{{"mapped here", mapping->mapped}};
             mapping->holds(e.handle, e.size)) {
    report(Kind::kDmaApi, notes, "syncs as %s what was mapped as %s", kDirections[e.direction],
           kDirections[mapping->direction]);
  } else {
    report(Kind::kDmaApi, notes, "syncs %u bytes at offset %u of a mapping of %u", e.size,
           e.handle - mapping->handle, mapping->size);
  }
  return mapping;
}

void sync_for_device(Mapping& mapping, dma_addr_t start, dma_addr_t end) {
  end = std::min(end, mapping.handle + mapping.size);
  const Interval lent = std::exchange(mapping.lent, {});
  if (std::exchange(mapping.marked, {start, end}) == Interval{start, end}) {
    start = std::max(start, lent.start);
    end = std::min(end, lent.end);
  }
  if (start < end) mark(start, end, mapping.owned_mark());
}

[[gnu::always_inline]] inline void sync_for_cpu(Mapping& mapping, dma_addr_t start,
                                                dma_addr_t end) {
  // The cache works in whole lines.
  start = std::max<dma_addr_t>(ALIGN_DOWN(start, L1_CACHE_BYTES), mapping.handle);
  end = std::min<uint64_t>(ALIGN(uint64_t{end}, L1_CACHE_BYTES), mapping.handle + mapping.size);
  mapping.lent = {std::min(start, mapping.lent.start), std::max(end, mapping.lent.end)};
  mapping.given_to_cpu = true;
  mapping.changed = calling_site();
  give_to_cpu(mapping, start, end);
}

void on_syncing(event::DmaSyncing& e) {
  if (!e.size) return;
  Mapping* mapping = find(e.handle, [&](const Mapping& each) {
    return each.holds(e.handle, e.size) && !each.memory_freed &&
           (each.direction == e.direction || each.direction == DMA_BIDIRECTIONAL);
  });
  if ((!mapping && !(mapping = mapping_meant(e))) || mapping->shape == DmaRange::kCoherent) return;
  if (e.for_device) return sync_for_device(*mapping, e.handle, e.handle + e.size);
  sync_for_cpu(*mapping, e.handle, e.handle + e.size);
}

Mapping** link_within(const event::Freed& e) {
  const dma_addr_t start = virt_to_phys(e.object);
  return find_link(
      start + e.room - 1, PFN_DOWN(offset_in_page(start) + e.room - 1),
      [&](const Mapping& each) { return each.handle - start < e.room && !each.memory_freed; });
}

[[gnu::cold, gnu::noinline]] void report_freed_mappings(const event::Freed& e) {
  while (Mapping** link = link_within(e)) {
    Mapping& mapping = **link;
    mapping.memory_freed = true;
    mapping.changed = calling_site();
    report(Kind::kDmaOwnership, {{"mapped here", mapping.mapped}},
           "frees a buffer that is still mapped for DMA");
  }
}

[[gnu::flatten]] void on_freed(event::Freed& e) {
  if (link_within(e)) report_freed_mappings(e);
}

const char* verb_for(bool writes) { return writes ? "writes" : "reads"; }

[[gnu::cold, gnu::noinline]] void report_stray(dma_addr_t address, size_t size, bool writes) {
  const char* verb = verb_for(writes);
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

[[gnu::cold, gnu::noinline]] void report_unsynced(const Mapping& mapping, bool writes) {
  report_at(mapping.changed, Kind::kDmaOwnership, {{"mapped here", mapping.mapped}},
            "the device %s a buffer that this gave to the CPU, and nothing synced back",
            verb_for(writes));
}

void on_device_access(soc::PhysAddr target, size_t size, bool writes) {
  const dma_addr_t address = raw(target);
  const dma_data_direction wrong_way = writes ? DMA_TO_DEVICE : DMA_FROM_DEVICE;
  const Mapping* mapping = find(address, [=](const Mapping& each) {
    return each.holds(address, size) && !each.memory_freed && each.direction != wrong_way;
  });
  if (!mapping) return report_stray(address, size, writes);
  const dma_addr_t whole = ALIGN(address, shadow::kGranule);
  if (mapping->given_to_cpu && whole + shadow::kGranule <= address + size &&
      !*shadow::of(phys_to_virt(whole)))
    report_unsynced(*mapping, writes);
}

}  // namespace

void watch_mappings() {
  static const soc::HostMemory links(0, (PFN_DOWN(U32_MAX) + 1UL) * sizeof(void*));
  first_in_page = reinterpret_cast<Mapping**>(links.data());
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
