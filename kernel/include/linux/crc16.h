/* The CRCs other than Ethernet's. Each goes on from @crc and inverts nothing. */
#pragma once

#include "linux/types.h"

#define CRC8_TABLE_SIZE		 256
#define CRC8_INIT_VALUE		 0xff
#define DECLARE_CRC8_TABLE(name) static u8 name[CRC8_TABLE_SIZE]

API_BEGIN
/* Polynomials 0x8005 and 0x1021, low bit first, and 0x1021, high bit first. */
u16 crc16(u16 crc, const u8 *data, size_t size);
u16 crc_ccitt(u16 crc, const u8 *data, size_t size);
u16 crc_itu_t(u16 crc, const u8 *data, size_t size);

/* Ethernet's polynomial, high bit first, and Castagnoli's. */
u32 crc32_be(u32 crc, const unsigned char *data, size_t size);
u32 crc32c(u32 crc, const void *data, unsigned int size);

/* Any 8-bit CRC, by a table that is made for its polynomial and bit order. */
void crc8_populate_msb(u8 table[CRC8_TABLE_SIZE], u8 polynomial);
void crc8_populate_lsb(u8 table[CRC8_TABLE_SIZE], u8 polynomial);
u8 crc8(const u8 table[CRC8_TABLE_SIZE], const u8 *data, size_t size, u8 crc);
API_END
