// Unaligned loads and stores in a stated byte order. Hosts, like the SoC, are little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace drydock::soc {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// Gives the end of the copy. GCC 12's std::ranges::copy() would move one byte at a time.
inline uint8_t* copy(Bytes from, void* to) {
  if (!from.empty()) std::memcpy(to, from.data(), from.size());
  return static_cast<uint8_t*>(to) + from.size();
}

inline uint16_t load_be16(const void* from) { return __builtin_bswap16(load<uint16_t>(from)); }
inline uint32_t load_be32(const void* from) { return __builtin_bswap32(load<uint32_t>(from)); }
inline uint64_t load_be48(const uint8_t* from) {
  return uint64_t{load_be16(from)} << 32 | load_be32(from + 2);
}
inline void store_be16(void* to, uint16_t value) { store(to, __builtin_bswap16(value)); }
inline void store_be32(void* to, uint32_t value) { store(to, __builtin_bswap32(value)); }

inline void store_be48(uint8_t* to, uint64_t value) {
  store_be16(to, value >> 32);
  store_be32(to + 2, value);
}

}  // namespace drydock::soc
