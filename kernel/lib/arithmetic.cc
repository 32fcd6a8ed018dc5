// Arithmetic that C has no operator for.
#include "linux/crc32.h"
#include "linux/math64.h"

namespace drydock {

u64 div64_u64(u64 dividend, u64 divisor) { return dividend / divisor; }

s64 div64_s64(s64 dividend, s64 divisor) { return dividend / divisor; }

u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 c) { return static_cast<unsigned __int128>(a) * b / c; }

u64 mul_u64_u32_shr(u64 a, u32 b, unsigned shift) {
  return static_cast<unsigned __int128>(a) * b >> shift;
}

u32 bitrev32(u32 word) {
  u32 reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed = reversed << 1 | (word >> bit & 1);
  return reversed;
}

}  // namespace drydock
