// Wide arithmetic and the CRC.
#include "linux/crc32.h"
#include "linux/math64.h"

#include <libdeflate.h>

namespace drydock {

u64 div64_u64(u64 dividend, u64 divisor) { return dividend / divisor; }

s64 div64_s64(s64 dividend, s64 divisor) { return dividend / divisor; }

u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 c) { return static_cast<unsigned __int128>(a) * b / c; }

u64 mul_u64_u32_shr(u64 a, u32 b, unsigned shift) {
  return static_cast<unsigned __int128>(a) * b >> shift;
}

// libdeflate inverts the CRC on the way in and out, and takes a null pointer to mean "start".
u32 crc32_le(u32 crc, const unsigned char* data, size_t size) {
  return size ? ~libdeflate_crc32(~crc, data, size) : crc;
}

u32 bitrev32(u32 word) {
  u32 reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed = reversed << 1 | (word >> bit & 1);
  return reversed;
}

}  // namespace drydock
