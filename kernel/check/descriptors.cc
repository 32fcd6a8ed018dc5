// Missing barriers. Between two barriers a driver's stores may reach memory in any order, so it
// must not both fill in a descriptor of a running ring and give it to the device, nor fill one in
// and ring the doorbell. Models say where their rings are, and which bit is the owner's
// (soc/dram.h).
//
// The compiler reports an access before it is made, without its value, and reports only the load of
// `d->status |= OWN`. So what is loaded is noted, and compared when the descriptor is left.
#include <algorithm>
#include <array>
#include <bit>

#include "kernel/check/checkers.h"
#include "kernel/dma/events.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "soc/bytes.h"

namespace drydock {
namespace {

using soc::DescriptorRing;

constexpr size_t kWord = sizeof(uint32_t);
constexpr size_t kMostOpen = 32;

// A descriptor that has been touched since the last barrier.
struct Open {
  const uint8_t* bytes;
  const DescriptorRing* ring;
  const char* owner_access;
  const char* field_access;
  uint32_t closed_before;
  bool was_owned;
  bool field_stored;
  uint8_t words_loaded;  // A bit for each entry of `loaded` that is in use.
  std::array<uint32_t, DescriptorRing::kLargestStride / kWord> loaded;

  bool is_owned() const { return bytes[ring->owner_byte] & ring->owner_mask; }
  bool handed_over() const { return !was_owned && is_owned(); }
  // Then any difference may be the device's doing.
  bool is_stale() const { return closed_before != ring->closed; }
  uint32_t word(size_t index) const { return soc::load<uint32_t>(bytes + index * kWord); }

  bool may_be_filled() const { return field_stored || words_loaded; }
  bool filled() const {
    if (field_stored || is_stale()) return field_stored;
    for (unsigned rest = words_loaded; rest; rest &= rest - 1) {
      if (word(std::countr_zero(rest)) != loaded[std::countr_zero(rest)]) return true;
    }
    return false;
  }

  void start_afresh() {
    closed_before = ring->closed;
    was_owned = is_owned();
    field_stored = false;
    words_loaded = 0;
  }

  [[gnu::always_inline]] void note(uint32_t offset, size_t size, bool writes, const char* code) {
    if (is_stale() && !field_stored) start_afresh();
    if (ring->owner_byte - offset < size) {
      // A later look at the bit is not what set it.
      if (!handed_over()) owner_access = code;
    } else if (writes) {
      field_access = code;
      field_stored = true;
    } else if (const size_t index = offset / kWord;
               index != ring->owner_byte / kWord && !field_stored && !(words_loaded >> index & 1)) {
      field_access = code;
      words_loaded |= 1 << index;
      loaded[index] = word(index);
    }
  }
};

// A ring reaches from its start to the next ring's, or to the end of its allocation.
struct Extent {
  const DescriptorRing* ring;
  soc::AddressRange range;
};

std::vector<soc::AddressRange> allocations;
std::vector<Extent>
    extents;  // One for each of Dram::rings, or none if they must be measured again.
std::array<Open, kMostOpen> open;
Open* latest;  // The last that is in use.
const char* last_store;
const DescriptorRing* unordered_ring;  // That of the last store, if no barrier has followed.

[[gnu::noinline]] void measure_rings() {
  extents.clear();
  for (const DescriptorRing* ring : dram->rings) {
    soc::AddressRange range{ring->start, 0};
    for (const soc::AddressRange& each : allocations) {
      if (each.contains(ring->start)) range.size = each.size - (raw(ring->start) - raw(each.start));
    }
    for (const DescriptorRing* other : dram->rings) {
      if (other->start != ring->start && range.contains(other->start))
        range.size = raw(other->start) - raw(ring->start);
    }
    extents.push_back({ring, range});
  }
}

void follow_moved_rings() {
  if (extents.empty() || std::ranges::any_of(extents, [](const Extent& each) {
        return each.range.start != each.ring->start;
      })) [[unlikely]]
    measure_rings();
}

const DescriptorRing* ring_at(soc::PhysAddr address) {
  for (const Extent& each : extents) {
    if (each.range.contains(address)) return each.ring;
  }
  return nullptr;
}

[[gnu::cold]] void report_missing_barrier(const Open& descriptor) {
  report_at(Site{descriptor.owner_access}, Kind::kDmaBarrier,
            {{"another of its fields is stored here", {descriptor.field_access}}},
            "gives a descriptor to the device with no barrier after its other fields");
}

[[gnu::noinline]] void judge_open_descriptors(const Open* last) {
  for (const Open* each = open.data(); each <= last; ++each) {
    if (each->handed_over() && each->filled()) report_missing_barrier(*each);
  }
}

void close_all() {
  const Open* last = std::exchange(latest, nullptr);
  if (last && (last != open.data() || (last->may_be_filled() && last->handed_over())))
    judge_open_descriptors(last);
}

// Where a descriptor goes when those that are open must stay so.
[[gnu::noinline]] Open* entry_beside_others(const uint8_t* bytes) {
  for (Open* each = open.data(); each < latest; ++each) {
    if (each->bytes == bytes) return each;
  }
  if (latest == &open.back()) close_all();
  // One that was only looked at, or only handed over, need not be kept.
  latest = latest ? latest + latest->filled() : open.data();
  latest->bytes = nullptr;
  return latest;
}

[[gnu::always_inline]] inline void note_in_ring(const DescriptorRing& ring, const uint8_t* start,
                                                size_t size, bool writes, const char* code) {
  if (writes) unordered_ring = &ring;
  uint32_t offset = reinterpret_cast<uintptr_t>(start) - raw(ring.start);
  if (ring.stride & (ring.stride - 1)) [[unlikely]] {
    offset %= ring.stride;
  } else {
    offset &= ring.stride - 1;
  }
  Open* entry = open.data();
  if (latest && (latest != entry || entry->may_be_filled())) {
    entry = entry_beside_others(start - offset);
    if (entry->bytes) return entry->note(offset, size, writes, code);
  } else {
    latest = entry;
  }
  entry->bytes = start - offset;
  entry->ring = &ring;
  entry->owner_access = nullptr;
  entry->start_afresh();
  entry->note(offset, size, writes, code);
}

// Only here and at a doorbell can a ring turn out to have moved.
[[gnu::noinline]] void note_outside_running_rings(const uint8_t* start, size_t size, bool writes,
                                                  const char* code) {
  follow_moved_rings();
  const DescriptorRing* ring = ring_at(soc::PhysAddr(reinterpret_cast<uintptr_t>(start)));
  if (ring && writes) unordered_ring = ring;
  if (ring && ring->running) note_in_ring(*ring, start, size, writes, code);
}

[[gnu::noinline]] void note_other_descriptor(const uint8_t* start, size_t size, bool writes,
                                             const char* code) {
  const DescriptorRing* ring = ring_at(soc::PhysAddr(reinterpret_cast<uintptr_t>(start)));
  if (!ring || !ring->running) [[unlikely]]
    return note_outside_running_rings(start, size, writes, code);
  note_in_ring(*ring, start, size, writes, code);
}

void on_doorbell(const DescriptorRing& ring) {
  close_all();
  if (!ring.running) follow_moved_rings();
  if (&ring != unordered_ring) return;
  report(Kind::kDmaBarrier, {{"a descriptor is stored to here", {last_store}}},
         "rings a doorbell with no barrier after the stores to its ring");
}

void on_mapped(event::DmaMapped& e) {
  if (e.shape != event::DmaRange::kCoherent) return;
  const soc::AddressRange added{soc::PhysAddr(e.handle), e.size};
  std::erase_if(allocations, [&](const soc::AddressRange& each) { return each.overlaps(added); });
  allocations.push_back(added);
  extents.clear();
}

}  // namespace

void watch_descriptors() {
  dram->on_doorbell = on_doorbell;
  observe(on_mapped);
  observe<event::StoresOrdered>([](auto&) {
    close_all();
    unordered_ring = nullptr;
  });
}

void note_coherent_access(const void* start, size_t size, bool writes, const char* code) {
  const auto* at = static_cast<const uint8_t*>(start);
  if (writes) last_store = code;
  if (!latest || static_cast<size_t>(at - latest->bytes) >= latest->ring->stride ||
      !latest->ring->running)
    return note_other_descriptor(at, size, writes, code);
  if (writes) unordered_ring = latest->ring;
  latest->note(at - latest->bytes, size, writes, code);
}

Site last_descriptor_store() { return {last_store}; }

}  // namespace drydock
