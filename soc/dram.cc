#include "soc/dram.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <utility>

namespace drydock::soc {
namespace {

constexpr size_t kLinesInPage = Dram::kPage / Dram::kCacheLine;
static_assert(kLinesInPage == sizeof(uint64_t) * CHAR_BIT);

}  // namespace

Dram::Dram(AddressRange range)
    : range_(range),
      cached_(kCachedView + raw(range.start), range.size),
      uncached_(kUncachedView + raw(range.start), range.size),
      stale_lines_(0, range.size / kPage * sizeof(uint64_t)),
      bypass_flags_(0, range.size / kPage) {}

// Calls visit(page, the lines of that page which the range touches).
template <class Visit>
[[gnu::always_inline]] inline void Dram::for_each_page(AddressRange range, Visit visit) {
  if (!range.size) return;
  const size_t offset = raw(range.start) - raw(range_.start);
  const size_t last_line = (offset + range.size - 1) / kCacheLine;
  uint64_t lines = ~uint64_t{0} << offset / kCacheLine % kLinesInPage;
  for (size_t page = offset / kPage; page < last_line / kLinesInPage; ++page) [[unlikely]]
    visit(page, std::exchange(lines, ~uint64_t{0}));
  visit(last_line / kLinesInPage,
        lines & ~uint64_t{0} >> (kLinesInPage - 1 - last_line % kLinesInPage));
}

void Dram::mark_stale(PhysAddr address, size_t size) {
  // A line comes back whole, so the part that the device leaves alone must match the cache.
  const auto keep_rest_of_line = [this](PhysAddr edge) {
    if (raw(edge) % kCacheLine &&
        !(stale_lines(page_of(edge)) >> (raw(edge) % kPage / kCacheLine) & 1)) {
      clean({PhysAddr(raw(edge) & ~(kCacheLine - 1)), kCacheLine});
    }
  };
  keep_rest_of_line(address);
  keep_rest_of_line(address + size);
  for_each_page({address, static_cast<uint32_t>(size)},
                [this](size_t page, uint64_t lines) { stale_lines(page) |= lines; });
}

void Dram::invalidate(AddressRange range) {
  for_each_page(range, [this](size_t page, uint64_t lines) {
    uint64_t stale = stale_lines(page) & lines;
    stale_lines(page) &= ~lines;
    while (stale) {
      const size_t first = std::countr_zero(stale);
      // Adding its lowest bit carries through the first run of lines, and clears it.
      const uint64_t carried = stale + (stale & -stale);
      const PhysAddr run = range_.start + (page * kPage + first * kCacheLine);
      std::memcpy(cached(run), uncached(run), (std::countr_zero(carried) - first) * kCacheLine);
      stale &= carried;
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
