// The Internet checksum (RFC 1071). Sums keep the byte order of the data, so a result is stored
// as it is, with no swap.
#pragma once

#include "soc/bytes.h"

namespace drydock::soc {

inline constexpr size_t kChecksumBlock = 64;
uint64_t sum_of_blocks(const uint8_t* bytes, size_t count);

// For a count that the compiler knows.
[[gnu::always_inline]] inline uint64_t sum_of_words(const uint8_t* bytes, size_t count) {
  uint64_t sum = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i) sum += load<uint32_t>(bytes + i * sizeof(uint32_t));
  return sum;
}

// Adds `bytes` to a running sum. Only the last piece may have an odd length.
inline uint64_t checksum_add(uint64_t sum, Bytes bytes) {
  const uint8_t* next = bytes.data();
  size_t left = bytes.size();
  if (left >= kChecksumBlock) {
    sum += sum_of_blocks(next, left / kChecksumBlock);
    next += left - left % kChecksumBlock;
    left %= kChecksumBlock;
  }
#pragma GCC unroll 4
  for (size_t run = kChecksumBlock / 2; run >= sizeof(uint32_t); run /= 2) {
    if (!(left & run)) continue;
    sum += sum_of_words(next, run / sizeof(uint32_t));
    next += run;
  }
  if (left & 2) sum += load<uint16_t>(next);
  if (left & 1) sum += next[left & 2];
  return sum;
}

// The value for the checksum field. It is 0 for data that already holds a right one.
constexpr uint16_t checksum_finish(uint64_t sum) {
  sum = (sum + std::rotr(sum, 32)) >> 32;
  const auto half = static_cast<uint32_t>(sum);
  return ~(half + std::rotr(half, 16)) >> 16;
}

uint16_t checksum(Bytes bytes);

inline uint16_t ipv4_header_checksum(Bytes header) {
  constexpr size_t kWordsWithoutOptions = 5;
  if (header.size() != kWordsWithoutOptions * sizeof(uint32_t)) [[unlikely]]
    return checksum(header);
  return checksum_finish(sum_of_words(header.data(), kWordsWithoutOptions));
}

}  // namespace drydock::soc
