#pragma once

#include <cstddef>
#include <cstdint>

namespace drydock::soc {

// An address on the SoC's 32-bit bus.
enum class PhysAddr : uint32_t {};

constexpr uint32_t raw(PhysAddr address) { return static_cast<uint32_t>(address); }

constexpr PhysAddr operator+(PhysAddr address, size_t bytes) {
  return static_cast<PhysAddr>(raw(address) + bytes);
}

struct AddressRange {
  PhysAddr start{};
  uint32_t size = 0;

  constexpr bool contains(PhysAddr address, size_t bytes = 1) const {
    return uint64_t{raw(address) - raw(start)} + bytes <= size;
  }
  constexpr bool overlaps(const AddressRange& other) const {
    return contains(other.start) || other.contains(start);
  }
};

}  // namespace drydock::soc
