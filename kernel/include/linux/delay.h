/* Waiting for a stated time. */
#pragma once

#include "linux/kernel.h"
#include "linux/ktime.h"

API_BEGIN
/* These spin, so any context may use them. Interrupts still come if they are on. */
void ndelay(unsigned long ns);
void udelay(unsigned long us);
void mdelay(unsigned long ms);

/* These sleep. msleep() counts jiffies, so it may take up to two more than was asked. */
void msleep(unsigned int ms);
unsigned long msleep_interruptible(unsigned int ms);
void usleep_range(unsigned long min_us, unsigned long max_us);
static inline void ssleep(unsigned int seconds) { msleep(seconds * MSEC_PER_SEC); }

/* Picks whichever of these suits the length. */
void fsleep(unsigned long us);
API_END
