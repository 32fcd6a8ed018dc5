/*
 * Reads into @value until @condition holds, pausing @pause_us between reads. Gives 0, or -ETIMEDOUT
 * after @timeout_us, where 0 means never. The _atomic forms spin and the others sleep.
 */
#pragma once

#include "linux/delay.h"
#include "linux/io.h"

#define __poll_until(pause, op, value, condition, pause_us, timeout_us, pause_first, ...) \
	({                                                                                \
		u64 __limit_us = (timeout_us);                                            \
		ktime_t __give_up =                                                       \
			__limit_us ? ktime_add_us(ktime_get(), __limit_us) : KTIME_MAX;   \
		bool __pause = (pause_first), __late, __done;                             \
		do {                                                                      \
			if (__pause)                                                      \
				pause(pause_us);                                          \
			__pause = true;                                                   \
			__late = ktime_get() > __give_up;                                 \
			(value) = op(__VA_ARGS__);                                        \
			__done = (condition);                                             \
		} while (!__done && !__late);                                             \
		__done ? 0 : -ETIMEDOUT;                                                  \
	})

API_BEGIN
static inline void __poll_sleep(unsigned long us)
{
	if (us)
		usleep_range(us / 4 + 1, us);
}
API_END

#define read_poll_timeout(...)	      __poll_until(__poll_sleep, __VA_ARGS__)
#define read_poll_timeout_atomic(...) __poll_until(udelay, __VA_ARGS__)

#define readx_poll_timeout(op, address, ...) read_poll_timeout(op, __VA_ARGS__, false, address)
#define readx_poll_timeout_atomic(op, address, ...) \
	read_poll_timeout_atomic(op, __VA_ARGS__, false, address)

#define readb_poll_timeout(...)		       readx_poll_timeout(readb, __VA_ARGS__)
#define readw_poll_timeout(...)		       readx_poll_timeout(readw, __VA_ARGS__)
#define readl_poll_timeout(...)		       readx_poll_timeout(readl, __VA_ARGS__)
#define readl_relaxed_poll_timeout(...)	       readx_poll_timeout(readl_relaxed, __VA_ARGS__)
#define readb_poll_timeout_atomic(...)	       readx_poll_timeout_atomic(readb, __VA_ARGS__)
#define readw_poll_timeout_atomic(...)	       readx_poll_timeout_atomic(readw, __VA_ARGS__)
#define readl_poll_timeout_atomic(...)	       readx_poll_timeout_atomic(readl, __VA_ARGS__)
#define readl_relaxed_poll_timeout_atomic(...) readx_poll_timeout_atomic(readl_relaxed, __VA_ARGS__)
