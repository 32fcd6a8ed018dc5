#include "soc/dram.h"

#include <algorithm>
#include <bit>

namespace drydock::soc {
namespace {

constexpr size_t kBusSize = size_t{1} << 32;

}  // namespace

Dram::Dram(AddressRange range)
    : range_(range),
      cached_(kCachedView + raw(range.start), range.size),
      uncached_(kUncachedView + raw(range.start), range.size),
      stale_lines_(0, kBusSize / kCacheLine / CHAR_BIT + sizeof(uint64_t)),
      bypass_flags_(0, kBusSize / kPage) {}

void Dram::mark_stale(PhysAddr address, size_t size) {
  // A line comes back whole, so the part that the device leaves alone must match the cache.
  const auto keep_rest_of_line = [this](PhysAddr edge) {
    const size_t line = raw(edge) / kCacheLine;
    if (raw(edge) % kCacheLine && !(*stale_bits(line) >> line % CHAR_BIT & 1))
      clean({PhysAddr(line * kCacheLine), kCacheLine});
  };
  keep_rest_of_line(address);
  keep_rest_of_line(address + size);
  for_each_word({address, static_cast<uint32_t>(size)},
                [](uint8_t* bits, uint64_t lines) { store(bits, load<uint64_t>(bits) | lines); });
}

[[gnu::flatten]] void Dram::invalidate(AddressRange range) {
  for_each_word(range, [this](uint8_t* bits, uint64_t lines) {
    uint64_t stale = load<uint64_t>(bits) & lines;
    store(bits, load<uint64_t>(bits) ^ stale);
    const size_t line_zero = (bits - stale_lines_.data()) * CHAR_BIT;
    while (stale) {
      const size_t first = std::countr_zero(stale);
      // Adding its lowest bit carries through the first run of lines, and clears it.
      const uint64_t carried = stale + (stale & -stale);
      const auto run = PhysAddr((line_zero + first) * kCacheLine);
      std::memcpy(cached(run), uncached(run), (std::countr_zero(carried) - first) * kCacheLine);
      stale &= carried;
    }
  });
}

AddressRange Dram::extent_of(const DescriptorRing& ring,
                             std::span<const AddressRange> allocations) const {
  AddressRange extent{ring.start, 0};
  for (const AddressRange& each : allocations) {
    if (each.contains(ring.start)) extent.size = each.size - (raw(ring.start) - raw(each.start));
  }
  for (const DescriptorRing* other : rings) {
    if (other->start != ring.start && extent.contains(other->start))
      extent.size = raw(other->start) - raw(ring.start);
  }
  return extent;
}

void Dram::set_cache_bypass(AddressRange pages, bool bypass) {
  std::fill_n(&bypassed(pages.start), pages.size / kPage, bypass);
}

}  // namespace drydock::soc
