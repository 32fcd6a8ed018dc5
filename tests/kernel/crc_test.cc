// Each CRC against the check value that its catalogue entry gives for "123456789".
#include <gtest/gtest.h>

#include <array>

#include "linux/crc16.h"
#include "linux/crc32.h"

namespace drydock::test {
namespace {

constexpr std::array<u8, 9> kDigits = {'1', '2', '3', '4', '5', '6', '7', '8', '9'};

TEST(Crc, SixteenBits) {
  EXPECT_EQ(crc16(0, kDigits.data(), kDigits.size()), 0xbb3d);           // CRC-16/ARC
  EXPECT_EQ(crc_ccitt(0, kDigits.data(), kDigits.size()), 0x2189);       // CRC-16/KERMIT
  EXPECT_EQ(crc_itu_t(0xffff, kDigits.data(), kDigits.size()), 0x29b1);  // CRC-16/IBM-3740
}

TEST(Crc, ThirtyTwoBits) {
  EXPECT_EQ(~crc32_le(~0U, kDigits.data(), kDigits.size()), 0xcbf43926);
  EXPECT_EQ(~crc32_be(~0U, kDigits.data(), kDigits.size()), 0xfc891918);
  EXPECT_EQ(~crc32c(~0U, kDigits.data(), kDigits.size()), 0xe3069283);
}

TEST(Crc, EightBitsInEitherOrder) {
  std::array<u8, CRC8_TABLE_SIZE> table{};
  crc8_populate_msb(table.data(), 0x07);
  EXPECT_EQ(crc8(table.data(), kDigits.data(), kDigits.size(), 0), 0xf4);  // CRC-8/SMBUS
  crc8_populate_lsb(table.data(), 0x8c);
  EXPECT_EQ(crc8(table.data(), kDigits.data(), kDigits.size(), 0), 0xa1);  // CRC-8/MAXIM-DOW
}

TEST(Crc, GoesOnFromAnEarlierPart) {
  EXPECT_EQ(crc16(crc16(0, kDigits.data(), 4), &kDigits[4], 5), 0xbb3d);
  EXPECT_EQ(~crc32c(crc32c(~0U, kDigits.data(), 4), &kDigits[4], 5), 0xe3069283);
}

}  // namespace
}  // namespace drydock::test
