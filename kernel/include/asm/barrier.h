/* Memory barriers. Those that order accesses for a device are calls, so the kernel sees them. */
#pragma once

#include "linux/compiler.h"

API_BEGIN
/* Earlier loads, stores or both complete before later ones, as devices see them. */
void mb(void);
void rmb(void);
void wmb(void);

/* Lighter forms that order accesses to coherent DMA memory only. */
void dma_rmb(void);
void dma_wmb(void);

/* Goes in the body of a loop that waits. */
void cpu_relax(void);
API_END

/* These order accesses between CPUs, which all see one memory here. */
#define smp_mb()			  barrier()
#define smp_rmb()			  barrier()
#define smp_wmb()			  barrier()
#define smp_mb__before_atomic()		  barrier()
#define smp_mb__after_atomic()		  barrier()
#define smp_load_acquire(pointer)	  __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define smp_store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)
