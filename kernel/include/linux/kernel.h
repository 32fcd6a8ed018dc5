/* The everyday helpers, together. */
#pragma once

#include "linux/array_size.h"
#include "linux/bitops.h"
#include "linux/bug.h"
#include "linux/cache.h"
#include "linux/container_of.h"
#include "linux/kstrtox.h"
#include "linux/limits.h"
#include "linux/log2.h"
#include "linux/math64.h"
#include "linux/minmax.h"
#include "linux/printk.h"
#include "linux/string.h"
#include "linux/text.h"

#define lower_16_bits(value) ((u16)(value))
#define upper_16_bits(value) ((u16)((value) >> 16))
#define lower_32_bits(value) ((u32)(value))
#define upper_32_bits(value) ((u32)((u64)(value) >> 32))

API_BEGIN
/* Declares that the caller must be in a context that can sleep, and lets other tasks run. */
void might_sleep(void);
API_END

#define might_sleep_if(condition) ((condition) ? might_sleep() : (void)0)

#define PTR_IF(condition, pointer) ((condition) ? (pointer) : NULL)
