#include "kernel/check/shadow.h"

#include <sys/mman.h>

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
  // A length that has wrapped around must stop at its first bad byte, so it goes the slow way.
  constexpr size_t kLongestAtOnce = 64 << 10;
  if (size - 1 < kLongestAtOnce && !*of(at) &&
      std::memcmp(of(at), of(at) + 1, of(at + size - 1) - of(at)) == 0) [[likely]]
    return nullptr;
  while (size) {
    const size_t offset = reinterpret_cast<uintptr_t>(at) % kGranule;
    const size_t step = size < kGranule - offset ? size : kGranule - offset;
    if (const size_t good = *of(at); good >= kGranule) {
      return at;
    } else if (good && offset + step > good) {
      return offset < good ? at + (good - offset) : at;
    }
    at += step;
    size -= step;
  }
  return nullptr;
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
