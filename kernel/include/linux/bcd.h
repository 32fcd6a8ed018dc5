/* Two decimal digits in a byte. */
#pragma once

#include "linux/types.h"

API_BEGIN
static inline unsigned int bcd2bin(u8 bcd) { return bcd / 16 * 10 + bcd % 16; }
static inline u8 bin2bcd(unsigned int value) { return value / 10 * 16 + value % 10; }
static inline bool bcd_is_valid(u8 bcd) { return bcd / 16 < 10 && bcd % 16 < 10; }
API_END
