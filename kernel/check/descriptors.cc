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
constexpr size_t kMostLeftOpen = 32;

// A descriptor that has been touched since the last barrier.
struct Touched {
  const uint8_t* bytes;
  const DescriptorRing* ring;
  const char* owner_access;
  const char* field_access;
  bool was_owned;

  bool is_owned() const { return bytes[ring->owner_byte] & ring->owner_mask; }
  bool handed_over() const { return !was_owned && is_owned(); }
};

// The one that was touched last.
struct Latest : Touched {
  size_t size;  // 0 while there is none.
  size_t owner_byte;
  uint32_t closed_before;
  uint32_t fields;  // kFieldStored, and a bit for each entry of `loaded` that is in use.
  std::array<uint32_t, DescriptorRing::kLargestStride / kWord> loaded;

  static constexpr uint32_t kFieldStored = 1 << DescriptorRing::kLargestStride / kWord;

  // Then any difference may be the device's doing.
  bool is_stale() const { return closed_before != ring->closed; }
  uint32_t word(size_t index) const { return soc::load<uint32_t>(bytes + index * kWord); }

  bool filled() const {
    if (fields & kFieldStored || is_stale()) return fields & kFieldStored;
    for (unsigned rest = fields; rest; rest &= rest - 1) {
      if (word(std::countr_zero(rest)) != loaded[std::countr_zero(rest)]) return true;
    }
    return false;
  }

  void open(const DescriptorRing& in, const uint8_t* at) {
    bytes = at;
    ring = &in;
    size = in.stride;
    owner_byte = in.owner_byte;
    owner_access = nullptr;
    start_afresh();
  }

  void start_afresh() {
    closed_before = ring->closed;
    was_owned = is_owned();
    fields = 0;
  }

  [[gnu::always_inline]] void note(size_t offset, size_t width, bool writes, const char* code) {
    if (owner_byte - offset < width) {
      // A later look at the bit is not what set it.
      if (!handed_over()) owner_access = code;
    } else if (writes) {
      field_access = code;
      fields |= kFieldStored;
    } else if (const size_t index = offset / kWord;
               index != owner_byte / kWord && !(fields & (kFieldStored | 1 << index))) {
      field_access = code;
      fields |= 1 << index;
      loaded[index] = word(index);
    }
  }
};

struct Extent {
  const DescriptorRing* ring;
  soc::AddressRange range;
};

std::vector<soc::AddressRange> allocations;
// One for each of Dram::rings, or none if they must be measured again.
std::vector<Extent> extents;
Latest latest;
// Those that were filled in, and have been left with no barrier.
std::array<Touched, kMostLeftOpen> earlier;
size_t earlier_count;
const char* last_store;
const DescriptorRing* unordered_ring;  // That of the last store, if no barrier has followed.

[[gnu::noinline]] void measure_rings() {
  extents.clear();
  for (const DescriptorRing* ring : dram->rings)
    extents.push_back({ring, dram->extent_of(*ring, allocations)});
}

void follow_moved_rings() {
  if (extents.empty() || std::ranges::any_of(extents, [](const Extent& each) {
        return each.range.start != each.ring->start;
      })) [[unlikely]]
    measure_rings();
}

uint32_t bus_address(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) - soc::Dram::kUncachedView;
}

const DescriptorRing* ring_at(const void* pointer) {
  for (const Extent& each : extents) {
    if (bus_address(pointer) - raw(each.range.start) < each.range.size) return each.ring;
  }
  return nullptr;
}

[[gnu::cold]] void report_missing_barrier(const Touched& descriptor) {
  if (!descriptor.ring->running) return;
  report_at(Site{descriptor.owner_access}, Kind::kDmaBarrier,
            {{"another of its fields is stored here", {descriptor.field_access}}},
            "gives a descriptor to the device with no barrier after its other fields");
}

[[gnu::noinline]] void judge_all() {
  for (const Touched& each : std::span(earlier).first(std::exchange(earlier_count, 0))) {
    if (each.handed_over()) report_missing_barrier(each);
  }
  if (latest.fields && latest.handed_over() && latest.filled()) report_missing_barrier(latest);
  latest.size = latest.fields = 0;
}

void close_all() {
  if (earlier_count || (latest.fields && latest.handed_over())) return judge_all();
  latest.size = latest.fields = 0;
}

// There must be room in `earlier`.
[[gnu::always_inline]] inline void turn_to(const DescriptorRing& ring, const uint8_t* bytes) {
  if (latest.fields && latest.filled()) earlier[earlier_count++] = latest;
  latest.open(ring, bytes);
  for (Touched& each : std::span(earlier).first(earlier_count)) {
    if (each.bytes != bytes) continue;
    static_cast<Touched&>(latest) = each;
    each = earlier[--earlier_count];
    latest.fields = Latest::kFieldStored;
    return;
  }
}

[[gnu::always_inline]] inline void note_in_latest(size_t offset, size_t size, bool writes,
                                                  const char* code) {
  if (writes) {
    last_store = code;
    unordered_ring = latest.ring;
  }
  latest.note(offset, size, writes, code);
}

// The usual move: to a descriptor of a running ring.
template <size_t kSize, bool kWrites>
[[gnu::noinline, gnu::flatten]] void note_other_descriptor(const uint8_t* at, const char* code) {
  const DescriptorRing* ring = ring_at(at);
  if (!ring || !ring->running || ring->stride & (ring->stride - 1) ||
      earlier_count == earlier.size()) [[unlikely]]
    return note_coherent_access(at, kSize, kWrites, code);
  const size_t offset = (bus_address(at) - raw(ring->start)) & (ring->stride - 1);
  turn_to(*ring, at - offset);
  note_in_latest(offset, kSize, kWrites, code);
}

// Nearly every call is for a field of the descriptor that the last one was for.
template <size_t kSize, bool kWrites>
[[gnu::always_inline]] inline void check_word(const void* start) {
  const auto* at = static_cast<const uint8_t*>(start);
  const auto* code = static_cast<const char*>(__builtin_return_address(0));
  if (const size_t offset = at - latest.bytes; offset < latest.size) [[likely]] {
    if (latest.is_stale()) [[unlikely]]
      return note_coherent_access(at, kSize, kWrites, code);
    return note_in_latest(offset, kSize, kWrites, code);
  }
  if (*shadow::of(at) != shadow::kCoherent) [[unlikely]]
    return check_range(at, kSize, kWrites);
  note_other_descriptor<kSize, kWrites>(at, code);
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
    unordered_ring = nullptr;
    close_all();
  });
}

[[gnu::noinline]] void note_coherent_access(const void* start, size_t size, bool writes,
                                            const char* code) {
  // Only here and at a doorbell can a ring turn out to have moved.
  follow_moved_rings();
  const DescriptorRing* ring = ring_at(start);
  if (writes) last_store = code;
  if (writes && ring) unordered_ring = ring;
  if (!ring || !ring->running) return;
  const size_t offset = (bus_address(start) - raw(ring->start)) % ring->stride;
  const uint8_t* bytes = static_cast<const uint8_t*>(start) - offset;
  if (earlier_count == earlier.size()) judge_all();
  if (!latest.size || latest.bytes != bytes) turn_to(*ring, bytes);
  if (latest.is_stale() && !(latest.fields & Latest::kFieldStored)) latest.start_afresh();
  latest.note(offset, size, writes, code);
}

void __check_load1(const void* at) { check_word<1, false>(at); }
void __check_load2(const void* at) { check_word<2, false>(at); }
void __check_load4(const void* at) { check_word<4, false>(at); }
void __check_load8(const void* at) { check_word<8, false>(at); }
void __check_store1(const void* at) { check_word<1, true>(at); }
void __check_store2(const void* at) { check_word<2, true>(at); }
void __check_store4(const void* at) { check_word<4, true>(at); }
void __check_store8(const void* at) { check_word<8, true>(at); }

Site last_descriptor_store() { return {last_store}; }

}  // namespace drydock
