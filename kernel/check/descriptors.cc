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

#include "drydock/sanitizer.h"
#include "kernel/check/checkers.h"
#include "kernel/check/shadow.h"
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
  size_t size;  // 0 while the entry is not in use.
  const char* owner_access;
  const char* field_access;
  uint32_t closed_before;
  bool was_owned;
  uint16_t touched;  // kFieldStored, and a bit for each entry of `loaded` that is in use.
  std::array<uint32_t, DescriptorRing::kLargestStride / kWord> loaded;

  static constexpr uint16_t kFieldStored = 1 << DescriptorRing::kLargestStride / kWord;

  bool is_owned() const { return bytes[ring->owner_byte] & ring->owner_mask; }
  bool handed_over() const { return !was_owned && is_owned(); }
  // Then any difference may be the device's doing.
  bool is_stale() const { return closed_before != ring->closed; }
  uint32_t word(size_t index) const { return soc::load<uint32_t>(bytes + index * kWord); }

  bool filled() const {
    if (touched & kFieldStored || is_stale()) return touched & kFieldStored;
    for (unsigned rest = touched; rest; rest &= rest - 1) {
      if (word(std::countr_zero(rest)) != loaded[std::countr_zero(rest)]) return true;
    }
    return false;
  }

  void start_afresh() {
    closed_before = ring->closed;
    was_owned = is_owned();
    touched = 0;
  }

  [[gnu::always_inline]] void note(size_t offset, size_t width, bool writes, const char* code) {
    if (ring->owner_byte - offset < width) {
      // A later look at the bit is not what set it.
      if (!handed_over()) owner_access = code;
    } else if (writes) {
      field_access = code;
      touched |= kFieldStored;
    } else if (const size_t index = offset / kWord;
               !(touched & (kFieldStored | 1 << index)) && index != ring->owner_byte / kWord) {
      field_access = code;
      touched |= 1 << index;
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
Open latest;
std::vector<Open> earlier;  // Those that were filled in, and have been left with no barrier.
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

[[gnu::noinline]] void judge_open_descriptors() {
  if (latest.touched) earlier.push_back(latest);
  for (const Open& each : earlier) {
    if (each.ring->running && each.handed_over() && each.filled()) report_missing_barrier(each);
  }
  earlier.clear();
}

void close_all() {
  if (!earlier.empty() || (latest.touched && latest.handed_over())) [[unlikely]]
    judge_open_descriptors();
  latest.size = latest.touched = 0;
}

// Makes way for the descriptor at `bytes`. True if that was open already, and is now the latest.
[[gnu::noinline]] bool set_latest_aside(const uint8_t* bytes) {
  if (earlier.size() == kMostOpen) close_all();
  if (latest.touched && latest.filled()) earlier.push_back(latest);
  const auto found = std::ranges::find(earlier, bytes, &Open::bytes);
  if (found == earlier.end()) return false;
  latest = *found;
  earlier.erase(found);
  return true;
}

[[gnu::always_inline]] inline void note_in_latest(size_t offset, size_t size, bool writes,
                                                  const char* code) {
  if (writes) {
    last_store = code;
    unordered_ring = latest.ring;
  }
  latest.note(offset, size, writes, code);
}

[[gnu::always_inline]] inline void open(const DescriptorRing& ring, const uint8_t* bytes) {
  latest.bytes = bytes;
  latest.ring = &ring;
  latest.size = ring.stride;
  latest.owner_access = nullptr;
  latest.start_afresh();
}

uint32_t bus_address(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// The usual move: to a descriptor of a running ring, from one that need not be remembered.
[[gnu::noinline]] void note_other_descriptor(const uint8_t* start, size_t size, bool writes,
                                             const char* code) {
  const DescriptorRing* ring = ring_at(soc::PhysAddr(bus_address(start)));
  if (!ring || !ring->running || ring->stride & (ring->stride - 1) || !earlier.empty() ||
      (latest.touched && latest.filled())) [[unlikely]]
    return note_coherent_access(start, size, writes, code);
  const size_t offset = (bus_address(start) - raw(ring->start)) & (ring->stride - 1);
  open(*ring, start - offset);
  note_in_latest(offset, size, writes, code);
}

void on_doorbell(const DescriptorRing& ring) {
  close_all();
  if (!ring.running) follow_moved_rings();
  if (&ring != unordered_ring) return;
  report(Kind::kDmaBarrier, {{"a descriptor is stored to here", {last_store}}},
         "rings a doorbell with no barrier after the stores to its ring");
}

void on_allocated(event::CoherentAllocated& e) {
  const soc::AddressRange added{soc::PhysAddr(e.handle), e.size};
  std::erase_if(allocations, [&](const soc::AddressRange& each) { return each.overlaps(added); });
  allocations.push_back(added);
  extents.clear();
}

}  // namespace

void watch_descriptors() {
  dram->on_doorbell = on_doorbell;
  observe(on_allocated);
  observe<event::CoherentFreed>([](auto&) { close_all(); });
  observe<event::StoresOrdered>([](auto&) {
    close_all();
    unordered_ring = nullptr;
  });
}

[[gnu::noinline]] void note_coherent_access(const void* start, size_t size, bool writes,
                                            const char* code) {
  // Only here and at a doorbell can a ring turn out to have moved.
  follow_moved_rings();
  const DescriptorRing* ring = ring_at(soc::PhysAddr(bus_address(start)));
  if (writes) last_store = code;
  if (writes && ring) unordered_ring = ring;
  if (!ring || !ring->running) return;
  const size_t offset = (bus_address(start) - raw(ring->start)) % ring->stride;
  const uint8_t* bytes = static_cast<const uint8_t*>(start) - offset;
  if ((!latest.size || latest.bytes != bytes) && !set_latest_aside(bytes)) open(*ring, bytes);
  if (latest.is_stale() && !(latest.touched & Open::kFieldStored)) latest.start_afresh();
  latest.note(offset, size, writes, code);
}

// It is here because nearly every call is for a field of the descriptor that the last one was for.
void __check_access(const void* start, size_t size, bool writes) {
  const auto* at = static_cast<const uint8_t*>(start);
  const auto* code = static_cast<const char*>(__builtin_return_address(0));
  if (size > shadow::kGranule) [[unlikely]]
    return check_range(start, size, writes);
  if (const size_t offset = at - latest.bytes; offset < latest.size) {
    if (latest.is_stale()) [[unlikely]]
      return note_coherent_access(start, size, writes, code);
    return note_in_latest(offset, size, writes, code);
  }
  if (*shadow::of(start) != shadow::kCoherent) return check_range(start, size, writes);
  note_other_descriptor(at, size, writes, code);
}

Site last_descriptor_store() { return {last_store}; }

}  // namespace drydock
