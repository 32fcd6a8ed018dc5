#include "soc/inet_checksum.h"

namespace drydock::soc {

// Each 64-bit lane adds up whole words and, apart, their upper halves. The difference leaves the
// sum of the lower halves, so no carry is ever needed.
[[gnu::target_clones("avx2", "default")]] static uint64_t sum_in_lanes(const uint8_t* bytes,
                                                                       size_t count) {
  using Lanes = uint64_t __attribute__((vector_size(32)));
  Lanes whole{};
  Lanes upper{};
  for (; count; --count, bytes += kChecksumBlock) {
    Lanes first;
    Lanes second;
    std::memcpy(&first, bytes, sizeof first);
    std::memcpy(&second, bytes + sizeof first, sizeof second);
    whole += first + second;
    upper += (first >> 32) + (second >> 32);
  }
  const Lanes halves = whole - (upper << 32) + upper;
  return halves[0] + halves[1] + halves[2] + halves[3];
}

uint64_t sum_of_blocks(const uint8_t* bytes, size_t count) { return sum_in_lanes(bytes, count); }

uint16_t checksum(Bytes bytes) { return checksum_finish(checksum_add(0, bytes)); }

}  // namespace drydock::soc
