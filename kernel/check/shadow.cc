#include "kernel/check/shadow.h"

#include <sys/mman.h>

#include <algorithm>
#include <climits>

#include "soc/bytes.h"

namespace drydock::shadow {
namespace {

// Mapping the whole would fail under a limit on address space.
constexpr uintptr_t kChunk = 16 << 20;
constexpr uintptr_t kSize = (uintptr_t{1} << 47) / kGranule;

bool map_chunk(uintptr_t inside) {
  void* mapped =
      mmap(reinterpret_cast<void*>(inside & ~(kChunk - 1)), kChunk, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (mapped == MAP_FAILED) return false;
  madvise(mapped, kChunk, MADV_NOHUGEPAGE);
  return true;
}

}  // namespace

const char* first_marked(const void* start, size_t size) {
  const char* at = static_cast<const char*>(start);
  if (!size) return nullptr;
  // The search stops at the first mark, so a length that has wrapped around does no harm.
  size = std::min(size, kSize);
  const uint8_t* last = of(at + size - 1);
  const uint8_t* marks = of(at);
  const auto words = [&marks](int index) { return soc::load<uint64_t>(marks + 8 * index); };
  while (marks + 64 <= last &&
         !(words(0) | words(1) | words(2) | words(3) | words(4) | words(5) | words(6) | words(7)))
    marks += 64;
  uint64_t word = 0;
  for (; !(word = words(0)); marks += sizeof word) {
    if (marks + sizeof word > last) return nullptr;
  }
  marks += std::countr_zero(word) / CHAR_BIT;
  const uintptr_t bad =
      (reinterpret_cast<uintptr_t>(marks) - kOffset) * kGranule + (*marks < kGranule ? *marks : 0);
  const char* first = std::max(at, reinterpret_cast<const char*>(bad));
  return first < at + size ? first : nullptr;
}

void reserve(const void* start, size_t size) {
  const auto last = reinterpret_cast<uintptr_t>(of(static_cast<const char*>(start) + size - 1));
  for (auto at = reinterpret_cast<uintptr_t>(of(start)) & ~(kChunk - 1); at <= last; at += kChunk)
    map_chunk(at);
}

bool map_after_fault(const void* address) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  return at - kOffset < kSize && map_chunk(at);
}

}  // namespace drydock::shadow
