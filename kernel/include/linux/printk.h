/* The kernel log. Any context may print. linux/sprintf.h lists the formats. */
#pragma once

#include "linux/init.h"
#include "linux/sprintf.h"

#define KERN_SOH     "\001"
#define KERN_EMERG   KERN_SOH "0"
#define KERN_ALERT   KERN_SOH "1"
#define KERN_CRIT    KERN_SOH "2"
#define KERN_ERR     KERN_SOH "3"
#define KERN_WARNING KERN_SOH "4"
#define KERN_NOTICE  KERN_SOH "5"
#define KERN_INFO    KERN_SOH "6"
#define KERN_DEBUG   KERN_SOH "7"
#define KERN_CONT    KERN_SOH "c" /* Continues a line that had no newline. */
#define KERN_DEFAULT ""

API_BEGIN
__printf(1, 0) int vprintk(const char *fmt, va_list args);
__printf(1, 2) int printk(const char *fmt, ...);

/* Lets @burst events through in each @interval of jiffies. */
struct ratelimit_state {
	int interval;
	int burst;
	int printed;
	int missed;
	unsigned long begin;
};

#define DEFAULT_RATELIMIT_INTERVAL (5 * CONFIG_HZ)
#define DEFAULT_RATELIMIT_BURST	   10
#define DEFINE_RATELIMIT_STATE(name, interval, burst) \
	struct ratelimit_state name = { interval, burst, 0, 0, 0 }

/* Nonzero if this event may go ahead. */
int ___ratelimit(struct ratelimit_state *state, const char *caller);
#define __ratelimit(state) ___ratelimit(state, __func__)

enum { DUMP_PREFIX_NONE, DUMP_PREFIX_ADDRESS, DUMP_PREFIX_OFFSET };

/* Logs @rowsize (16 or 32) bytes a line, as numbers of @groupsize (1, 2, 4 or 8) bytes. */
void print_hex_dump(const char *level, const char *prefix, int prefix_type, int rowsize,
		    int groupsize, const void *buf, size_t len, bool ascii);
API_END

/* Each wraps a call that prints. A call that is never made still has its format checked. */
#define __print_once(call)                \
	({                                \
		static bool __printed;    \
		if (!__printed) {         \
			__printed = true; \
			call;             \
		}                         \
	})
#define __print_limited(call)                                                      \
	({                                                                         \
		static DEFINE_RATELIMIT_STATE(__limit, DEFAULT_RATELIMIT_INTERVAL, \
					      DEFAULT_RATELIMIT_BURST);            \
		if (__ratelimit(&__limit))                                         \
			call;                                                      \
	})
#define __print_never(call) (0 ? (void)(call) : (void)0)
#ifdef DEBUG
#define __print_debug(call) call
#else
#define __print_debug __print_never
#endif

/* A file may define this, before its includes, to put a prefix on its pr_*() lines. */
#ifndef pr_fmt
#define pr_fmt(fmt) fmt
#endif

#define pr_emerg(fmt, ...)  printk(KERN_EMERG pr_fmt(fmt), ##__VA_ARGS__)
#define pr_alert(fmt, ...)  printk(KERN_ALERT pr_fmt(fmt), ##__VA_ARGS__)
#define pr_crit(fmt, ...)   printk(KERN_CRIT pr_fmt(fmt), ##__VA_ARGS__)
#define pr_err(fmt, ...)    printk(KERN_ERR pr_fmt(fmt), ##__VA_ARGS__)
#define pr_warn(fmt, ...)   printk(KERN_WARNING pr_fmt(fmt), ##__VA_ARGS__)
#define pr_notice(fmt, ...) printk(KERN_NOTICE pr_fmt(fmt), ##__VA_ARGS__)
#define pr_info(fmt, ...)   printk(KERN_INFO pr_fmt(fmt), ##__VA_ARGS__)
#define pr_cont(...)	    printk(KERN_CONT __VA_ARGS__)
#define pr_debug(fmt, ...)  __print_debug(printk(KERN_DEBUG pr_fmt(fmt), ##__VA_ARGS__))
#define pr_devel	    pr_debug
#define no_printk(...)	    __print_never(printk(__VA_ARGS__))

#define printk_once(...)	 __print_once(printk(__VA_ARGS__))
#define pr_err_once(...)	 __print_once(pr_err(__VA_ARGS__))
#define pr_warn_once(...)	 __print_once(pr_warn(__VA_ARGS__))
#define pr_info_once(...)	 __print_once(pr_info(__VA_ARGS__))
#define printk_ratelimited(...)	 __print_limited(printk(__VA_ARGS__))
#define pr_err_ratelimited(...)	 __print_limited(pr_err(__VA_ARGS__))
#define pr_warn_ratelimited(...) __print_limited(pr_warn(__VA_ARGS__))
#define pr_info_ratelimited(...) __print_limited(pr_info(__VA_ARGS__))

#define FW_BUG	"[Firmware Bug]: "
#define FW_WARN "[Firmware Warn]: "
#define HW_ERR	"[Hardware Error]: "
