/* Random numbers. They follow the run's seed, so a run repeats. */
#pragma once

#include "linux/types.h"

API_BEGIN
u64 get_random_u64(void);
void get_random_bytes(void *buf, size_t size);

static inline u32 get_random_u32(void) { return (u32)get_random_u64(); }
static inline u16 get_random_u16(void) { return (u16)get_random_u64(); }
static inline u8 get_random_u8(void) { return (u8)get_random_u64(); }

/* From 0 to @ceiling - 1. */
static inline u32 get_random_u32_below(u32 ceiling)
{
	return (u64)get_random_u32() * ceiling >> 32;
}
API_END
