/* Assertions. Each that fails is a kernel-warning finding; BUG() and panic() also end the run. */
#pragma once

#include "linux/build_bug.h"
#include "linux/printk.h"

API_BEGIN
__printf(1, 2) void __warn(const char *fmt, ...);
__printf(1, 2) __noreturn void panic(const char *fmt, ...);
API_END

/* These give the condition, so they can stand in an if. */
#define __warn_if(condition, warning)       \
	({                                  \
		bool __holds = (condition); \
		if (unlikely(__holds))      \
			warning;            \
		__holds;                    \
	})
#define WARN(condition, ...)	  __warn_if(condition, __warn(__VA_ARGS__))
#define WARN_ONCE(condition, ...) __warn_if(condition, __print_once(__warn(__VA_ARGS__)))
#define WARN_ON(condition)	  WARN(condition, "WARN_ON(%s)", #condition)
#define WARN_ON_ONCE(condition)	  WARN_ONCE(condition, "WARN_ON_ONCE(%s)", #condition)

#define BUG()		  panic("BUG()")
#define BUG_ON(condition) (unlikely(condition) ? panic("BUG_ON(%s)", #condition) : (void)0)
