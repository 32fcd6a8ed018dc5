#include "linux/bitmap.h"

#include <algorithm>

#include "linux/slab.h"

namespace drydock {
namespace {

// The bits of word `index` that lie below `bits`.
unsigned long used_bits(unsigned index, unsigned bits) {
  return index < BIT_WORD(bits) ? ~0UL : BIT_MASK(bits) - 1;
}

template <class WordAt>
unsigned count_set(unsigned bits, WordAt word_at) {
  unsigned count = 0;
  for (unsigned i = 0; i < BITS_TO_LONGS(bits); ++i)
    count += hweight_long(word_at(i) & used_bits(i, bits));
  return count;
}

// Sets each word to word_at(index), and says whether any bit is set.
template <class WordAt>
bool assign(unsigned long* to, unsigned bits, WordAt word_at) {
  return count_set(bits, [&](unsigned i) { return to[i] = word_at(i); });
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

void bitmap_xor(unsigned long* to, const unsigned long* a, const unsigned long* b, unsigned bits) {
  assign(to, bits, [=](unsigned i) { return a[i] ^ b[i]; });
}

void bitmap_complement(unsigned long* to, const unsigned long* from, unsigned bits) {
  assign(to, bits, [=](unsigned i) { return ~from[i]; });
}

void bitmap_shift_left(unsigned long* to, const unsigned long* from, unsigned by, unsigned bits) {
  for (unsigned bit = bits; bit-- > 0;) assign_bit(bit, to, bit >= by && test_bit(bit - by, from));
}

void bitmap_shift_right(unsigned long* to, const unsigned long* from, unsigned by, unsigned bits) {
  for (unsigned bit = 0; bit < bits; ++bit)
    assign_bit(bit, to, by < bits - bit && test_bit(bit + by, from));
}

void bitmap_set(unsigned long* map, unsigned start, unsigned count) {
  while (count--) set_bit(start++, map);
}

void bitmap_clear(unsigned long* map, unsigned start, unsigned count) {
  while (count--) clear_bit(start++, map);
}

unsigned long find_last_bit(const unsigned long* map, unsigned long size) {
  for (unsigned i = BITS_TO_LONGS(size); i-- > 0;) {
    if (const unsigned long word = map[i] & used_bits(i, size))
      return i * BITS_PER_LONG + __fls(word);
  }
  return size;
}

unsigned long bitmap_find_next_zero_area(unsigned long* map, unsigned long bits,
                                         unsigned long start, unsigned count,
                                         unsigned long align_mask) {
  for (;; start = find_next_bit(map, bits, start)) {
    start = (find_next_zero_bit(map, bits, start) + align_mask) & ~align_mask;
    if (start + count > bits) return start + count;
    if (find_next_bit(map, start + count, start) == start + count) return start;
  }
}

int bitmap_parselist(const char* text, unsigned long* to, int bits) {
  bitmap_zero(to, bits);
  while (*(text += std::strspn(text, ", \t\n"))) {
    char* end = nullptr;
    const unsigned long first = simple_strtoul(text, &end, 10);
    const unsigned long last =
        end != text && *end == '-' ? simple_strtoul(text = end + 1, &end, 10) : first;
    if (std::exchange(text, end) == end || last < first) return -EINVAL;
    if (std::cmp_greater_equal(last, bits)) return -ERANGE;
    bitmap_set(to, first, last - first + 1);
  }
  return 0;
}

unsigned long* bitmap_zalloc(unsigned bits, gfp_t gfp) {
  return static_cast<unsigned long*>(kcalloc(BITS_TO_LONGS(bits), sizeof(unsigned long), gfp));
}

void bitmap_free(const unsigned long* map) { kfree(map); }

unsigned bitmap_weight(const unsigned long* map, unsigned bits) {
  return count_set(bits, [=](unsigned i) { return map[i]; });
}

bool bitmap_intersects(const unsigned long* a, const unsigned long* b, unsigned bits) {
  return count_set(bits, [=](unsigned i) { return a[i] & b[i]; });
}

bool bitmap_subset(const unsigned long* a, const unsigned long* b, unsigned bits) {
  return !count_set(bits, [=](unsigned i) { return a[i] & ~b[i]; });
}

bool bitmap_equal(const unsigned long* a, const unsigned long* b, unsigned bits) {
  return !count_set(bits, [=](unsigned i) { return a[i] ^ b[i]; });
}

void bitmap_from_arr32(unsigned long* to, const u32* from, unsigned bits) {
  bitmap_zero(to, bits);
  for (unsigned bit = 0; bit < bits; ++bit) assign_bit(bit, to, from[bit / 32] >> bit % 32 & 1);
}

void bitmap_to_arr32(u32* to, const unsigned long* from, unsigned bits) {
  std::fill_n(to, BITS_TO_U32(bits), 0);
  for (unsigned bit = 0; bit < bits; ++bit) to[bit / 32] |= u32{test_bit(bit, from)} << bit % 32;
}

void bitmap_replace(unsigned long* to, const unsigned long* old, const unsigned long* fresh,
                    const unsigned long* mask, unsigned bits) {
  for (unsigned i = 0; i < BITS_TO_LONGS(bits); ++i)
    to[i] = (old[i] & ~mask[i]) | (fresh[i] & mask[i]);
}

}  // namespace drydock
