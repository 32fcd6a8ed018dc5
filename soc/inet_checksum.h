// The Internet checksum (RFC 1071). Sums keep the byte order of the data, so a result is stored
// as it is, with no swap.
#pragma once

#include "soc/bytes.h"

namespace drydock::soc {

// Adds `bytes` to a running sum. Only the last piece may have an odd length.
inline uint64_t checksum_add(uint64_t sum, Bytes bytes) {
  const uint8_t* next = bytes.data();
  size_t left = bytes.size();
  // Two independent chains of carries keep a wide CPU busy.
  unsigned __int128 even = sum;
  unsigned __int128 odd = 0;
  for (; left >= 16; left -= 16, next += 16) {
    even += load<uint64_t>(next);
    odd += load<uint64_t>(next + 8);
  }
  even += odd;
  sum = static_cast<uint64_t>(even >> 32) % (uint64_t{1} << 32) + static_cast<uint32_t>(even) +
        static_cast<uint64_t>(even >> 64);
  for (; left >= 4; left -= 4, next += 4) sum += load<uint32_t>(next);
  if (left & 2) sum += load<uint16_t>(next);
  if (left & 1) sum += next[left - 1];
  return sum;
}

// The value for the checksum field. It is 0 for data that already holds a right one.
constexpr uint16_t checksum_finish(uint64_t sum) {
  sum = (sum + std::rotr(sum, 32)) >> 32;
  const auto half = static_cast<uint32_t>(sum);
  return ~(half + std::rotr(half, 16)) >> 16;
}

inline uint16_t checksum(Bytes bytes) { return checksum_finish(checksum_add(0, bytes)); }

}  // namespace drydock::soc
