/* Fields of a register, each described by its mask alone. */
#pragma once

#include "linux/bits.h"
#include "linux/build_bug.h"
#include "asm/byteorder.h"

#define __bf_shf(mask) __builtin_ctzll(mask)

#define FIELD_GET(mask, reg)	      ((__typeof__(mask))(((reg) & (mask)) >> __bf_shf(mask)))
#define FIELD_PREP(mask, value)	      (((__typeof__(mask))(value) << __bf_shf(mask)) & (mask))
#define FIELD_PREP_CONST(mask, value) FIELD_PREP(mask, value)
#define FIELD_MAX(mask)		      FIELD_GET(mask, mask)
#define FIELD_FIT(mask, value)	      ((u64)(value) <= FIELD_MAX(mask))
