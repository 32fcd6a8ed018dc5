#include "soc/dram.h"

#include <algorithm>
#include <bit>
#include <climits>

namespace drydock::soc {
namespace {

static_assert(Dram::kPage / Dram::kCacheLine == sizeof(uint64_t) * CHAR_BIT);

constexpr uint64_t bits_from_to(size_t first, size_t last) {
  return (~uint64_t{0} << first) & (~uint64_t{0} >> (63 - last));
}

}  // namespace

Dram::Dram(AddressRange range)
    : range_(range),
      cached_(kCachedView + raw(range.start), range.size),
      uncached_(kUncachedView + raw(range.start), range.size),
      stale_lines_(0, range.size / kPage * sizeof(uint64_t)),
      bypass_flags_(0, range.size / kPage) {}

// Calls visit(page, the lines of that page which the range touches).
template <class Visit>
void Dram::for_each_page(AddressRange range, Visit visit) {
  size_t offset = raw(range.start) - raw(range_.start);
  const size_t end = offset + range.size;
  while (offset < end) {
    const size_t last = std::min(end - 1, offset | (kPage - 1));
    visit(offset / kPage, bits_from_to(offset % kPage / kCacheLine, last % kPage / kCacheLine));
    offset = last + 1;
  }
}

void Dram::mark_stale(PhysAddr address, size_t size) {
  // A line comes back whole, so the part that the device leaves alone must match the cache.
  for (const PhysAddr edge : {address, address + (size - 1)}) {
    if (!(stale_lines(page_of(edge)) >> (raw(edge) % kPage / kCacheLine) & 1)) {
      clean({PhysAddr(raw(edge) & ~(kCacheLine - 1)), kCacheLine});
    }
  }
  for_each_page({address, static_cast<uint32_t>(size)},
                [this](size_t page, uint64_t lines) { stale_lines(page) |= lines; });
}

void Dram::invalidate(AddressRange range) {
  for_each_page(range, [this](size_t page, uint64_t lines) {
    uint64_t stale = stale_lines(page) & lines;
    stale_lines(page) &= ~lines;
    while (stale) {
      const size_t first = std::countr_zero(stale);
      const size_t count = std::countr_one(stale >> first);
      const PhysAddr run = range_.start + (page * kPage + first * kCacheLine);
      std::memcpy(cached(run), uncached(run), count * kCacheLine);
      stale &= ~bits_from_to(first, first + count - 1);
    }
  });
}

void Dram::forget_device_writes(AddressRange range) {
  for_each_page(range, [this](size_t page, uint64_t lines) { stale_lines(page) &= ~lines; });
}

void Dram::set_cache_bypass(AddressRange pages, bool bypass) {
  std::fill_n(&bypassed(page_of(pages.start)), pages.size / kPage, bypass);
}

}  // namespace drydock::soc
