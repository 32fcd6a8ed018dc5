// Shadow memory: a byte for each 8 bytes that a driver might touch. The compiler has a driver test
// it before each load and store, and call the kernel unless it is 0. A value from 1 to 7
// says how many of the 8 bytes are good, and a Mark why none is.
#pragma once

#include <cstdint>
#include <cstring>

#include "soc/bytes.h"

namespace drydock::shadow {

// Not AddressSanitizer's own, so the simulator can itself be built with that.
inline constexpr uintptr_t kOffset = 0x2000'0000'0000;
inline constexpr size_t kGranule = 8;

// The compiler writes other values around a stack frame's variables.
enum Mark : uint8_t {
  kGood = 0,
  kCoherent = 0xc0,  // Good, but the checker of descriptors is to see each access.
  kDeviceReads = 0xd1,
  kDeviceWrites = 0xd2,
  kAfterGlobal = 0xf9,
  kFreed = 0xfb,
  kRedZone = 0xfc,
};

inline uint8_t* of(const volatile void* address) {
  return reinterpret_cast<uint8_t*>(kOffset + reinterpret_cast<uintptr_t>(address) / kGranule);
}

// Marks the granules that lie wholly within the range.
inline void mark(const void* start, size_t size, Mark value) {
  uint8_t* first = of(static_cast<const char*>(start) + kGranule - 1);
  const uint8_t* end = of(static_cast<const char*>(start) + size);
  if (first < end) std::memset(first, value, end - first);
}

// Makes `size` bytes good, and gives the rest of `room` to `beyond`.
inline void mark_object(const void* start, size_t size, size_t room, Mark beyond) {
  const char* end = static_cast<const char*>(start) + size;
  mark(start, size, kGood);
  mark(end, room - size, beyond);
  if (size % kGranule) *of(end) = size % kGranule;
}

// The first byte of the range that is not good, or null.
const char* first_marked(const void* start, size_t size);

inline bool is_good(const void* start, size_t size) {
  // One or two loads cover a short packet.
  const uint8_t* first = of(start);
  const size_t count = of(static_cast<const char*>(start) + size - 1) - first + 1;
  if (count - kGranule <= kGranule &&
      !(soc::load<uint64_t>(first) | soc::load<uint64_t>(first + count - kGranule)))
    return true;
  return !first_marked(start, size);
}

// Maps the shadow of a range. Any other part is mapped when it first faults.
void reserve(const void* start, size_t size);
// False if `address` is not in shadow memory.
bool map_after_fault(const void* address);

}  // namespace drydock::shadow
