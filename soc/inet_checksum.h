// The Internet checksum (RFC 1071). Sums keep the byte order of the data, so a result is stored
// as it is, with no swap.
#pragma once

#include "soc/bytes.h"

namespace drydock::soc {

inline constexpr size_t kChecksumBlock = 64;
uint64_t sum_of_blocks(const uint8_t* bytes, size_t count);

// Adds `bytes` to a running sum. Only the last piece may have an odd length.
inline uint64_t checksum_add(uint64_t sum, Bytes bytes) {
  const uint8_t* next = bytes.data();
  size_t left = bytes.size();
  if (left >= kChecksumBlock) {
    sum += sum_of_blocks(next, left / kChecksumBlock);
    next += left - left % kChecksumBlock;
    left %= kChecksumBlock;
  }
  for (; left >= 8; left -= 8, next += 8)
    sum += uint64_t{load<uint32_t>(next)} + load<uint32_t>(next + 4);
  if (left & 4) {
    sum += load<uint32_t>(next);
    next += 4;
    left -= 4;
  }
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
