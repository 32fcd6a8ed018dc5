#include <span>

#include "linux/crc16.h"
#include "linux/crc32.h"

#include <libdeflate.h>

namespace drydock {
namespace {

// `polynomial` is written in the order in which the bits are taken.
template <class T>
T low_bit_first(T crc, T polynomial, std::span<const u8> data) {
  for (const u8 byte : data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? polynomial : 0);
  }
  return crc;
}

template <class T>
T high_bit_first(T crc, T polynomial, std::span<const u8> data) {
  constexpr int kBits = 8 * sizeof(T);
  for (const u8 byte : data) {
    crc ^= T{byte} << (kBits - 8);
    for (int bit = 0; bit < 8; ++bit) crc = crc << 1 ^ (crc >> (kBits - 1) ? polynomial : 0);
  }
  return crc;
}

void populate(u8* table, u8 polynomial, u8 (*crc_of)(u8, u8, std::span<const u8>)) {
  u8 byte = 0;
  for (u8& entry : std::span(table, CRC8_TABLE_SIZE)) {
    entry = crc_of(0, polynomial, {&byte, 1});
    ++byte;
  }
}

}  // namespace

u16 crc16(u16 crc, const u8* data, size_t size) {
  return low_bit_first<u16>(crc, 0xa001, {data, size});
}
u16 crc_ccitt(u16 crc, const u8* data, size_t size) {
  return low_bit_first<u16>(crc, 0x8408, {data, size});
}
u16 crc_itu_t(u16 crc, const u8* data, size_t size) {
  return high_bit_first<u16>(crc, 0x1021, {data, size});
}
// libdeflate inverts the CRC on the way in and out, and takes a null pointer to mean "start".
u32 crc32_le(u32 crc, const unsigned char* data, size_t size) {
  return size ? ~libdeflate_crc32(~crc, data, size) : crc;
}

u32 crc32_be(u32 crc, const u8* data, size_t size) {
  return high_bit_first<u32>(crc, 0x04c1'1db7, {data, size});
}

u32 crc32c(u32 crc, const void* data, unsigned size) {
  return low_bit_first<u32>(crc, 0x82f6'3b78, {static_cast<const u8*>(data), size});
}

void crc8_populate_msb(u8* table, u8 polynomial) {
  populate(table, polynomial, high_bit_first<u8>);
}
void crc8_populate_lsb(u8* table, u8 polynomial) { populate(table, polynomial, low_bit_first<u8>); }

u8 crc8(const u8* table, const u8* data, size_t size, u8 crc) {
  for (const u8 byte : std::span(data, size)) crc = table[crc ^ byte];
  return crc;
}

}  // namespace drydock
