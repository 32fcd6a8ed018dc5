/* The cache line, and the placing of data with regard to it. */
#pragma once

#include "linux/math.h"

#define L1_CACHE_BYTES	     64
#define SMP_CACHE_BYTES	     L1_CACHE_BYTES
#define ARCH_DMA_MINALIGN    L1_CACHE_BYTES
#define L1_CACHE_ALIGN(size) ALIGN(size, L1_CACHE_BYTES)

#define ____cacheline_aligned	     __aligned(L1_CACHE_BYTES)
#define ____cacheline_aligned_in_smp ____cacheline_aligned
#define __read_mostly
#define __ro_after_init
