#include "linux/bitmap.h"

#include <algorithm>

namespace drydock {
namespace {

// The bits of word `index` that lie below `bits`.
unsigned long used_bits(unsigned index, unsigned bits) {
  return index < BIT_WORD(bits) ? ~0UL : BIT_MASK(bits) - 1;
}

// Sets each word to word_at(index), and says whether any bit is set.
template <class WordAt>
bool assign(unsigned long* to, unsigned bits, WordAt word_at) {
  bool any = false;
  for (unsigned i = 0; i < BITS_TO_LONGS(bits); ++i) {
    to[i] = word_at(i);
    any = any || to[i] & used_bits(i, bits);
  }
  return any;
}

unsigned long find(const unsigned long* map, unsigned long size, unsigned long start,
                   unsigned long invert) {
  for (; start < size; start = (BIT_WORD(start) + 1) * BITS_PER_LONG) {
    if (const unsigned long word = (map[BIT_WORD(start)] ^ invert) >> start % BITS_PER_LONG) {
      return std::min(start + __ffs(word), size);
    }
  }
  return size;
}

}  // namespace

unsigned long find_next_bit(const unsigned long* map, unsigned long size, unsigned long start) {
  return find(map, size, start, 0);
}

unsigned long find_next_zero_bit(const unsigned long* map, unsigned long size,
                                 unsigned long start) {
  return find(map, size, start, ~0UL);
}

void bitmap_zero(unsigned long* to, unsigned bits) { std::fill_n(to, BITS_TO_LONGS(bits), 0); }

void bitmap_fill(unsigned long* to, unsigned bits) { std::fill_n(to, BITS_TO_LONGS(bits), ~0UL); }

void bitmap_copy(unsigned long* to, const unsigned long* from, unsigned bits) {
  assign(to, bits, [=](unsigned i) { return from[i]; });
}

void bitmap_or(unsigned long* to, const unsigned long* a, const unsigned long* b, unsigned bits) {
  assign(to, bits, [=](unsigned i) { return a[i] | b[i]; });
}

bool bitmap_and(unsigned long* to, const unsigned long* a, const unsigned long* b, unsigned bits) {
  return assign(to, bits, [=](unsigned i) { return a[i] & b[i]; });
}

bool bitmap_andnot(unsigned long* to, const unsigned long* a, const unsigned long* b,
                   unsigned bits) {
  return assign(to, bits, [=](unsigned i) { return a[i] & ~b[i]; });
}

bool bitmap_equal(const unsigned long* a, const unsigned long* b, unsigned bits) {
  for (unsigned i = 0; i < BITS_TO_LONGS(bits); ++i) {
    if ((a[i] ^ b[i]) & used_bits(i, bits)) return false;
  }
  return true;
}

}  // namespace drydock
