/* Log lines that start with a device's driver and name. */
#pragma once

#include "linux/printk.h"

API_BEGIN
struct device;

__printf(3, 4) void dev_printk(const char *level, const struct device *dev, const char *fmt, ...);

/* Logs why a probe failed and returns @err. For -EPROBE_DEFER it only remembers the reason. */
__printf(3, 4) int dev_err_probe(const struct device *dev, int err, const char *fmt, ...);
API_END

#ifndef dev_fmt
#define dev_fmt(fmt) fmt
#endif

#define dev_emerg(dev, fmt, ...)  dev_printk(KERN_EMERG, dev, dev_fmt(fmt), ##__VA_ARGS__)
#define dev_alert(dev, fmt, ...)  dev_printk(KERN_ALERT, dev, dev_fmt(fmt), ##__VA_ARGS__)
#define dev_crit(dev, fmt, ...)	  dev_printk(KERN_CRIT, dev, dev_fmt(fmt), ##__VA_ARGS__)
#define dev_err(dev, fmt, ...)	  dev_printk(KERN_ERR, dev, dev_fmt(fmt), ##__VA_ARGS__)
#define dev_warn(dev, fmt, ...)	  dev_printk(KERN_WARNING, dev, dev_fmt(fmt), ##__VA_ARGS__)
#define dev_notice(dev, fmt, ...) dev_printk(KERN_NOTICE, dev, dev_fmt(fmt), ##__VA_ARGS__)
#define dev_info(dev, fmt, ...)	  dev_printk(KERN_INFO, dev, dev_fmt(fmt), ##__VA_ARGS__)
#define dev_dbg(dev, fmt, ...) \
	__print_debug(dev_printk(KERN_DEBUG, dev, dev_fmt(fmt), ##__VA_ARGS__))
#define dev_vdbg(dev, ...) __print_never(dev_printk(KERN_DEBUG, dev, __VA_ARGS__))

#define dev_err_once(...)	  __print_once(dev_err(__VA_ARGS__))
#define dev_warn_once(...)	  __print_once(dev_warn(__VA_ARGS__))
#define dev_info_once(...)	  __print_once(dev_info(__VA_ARGS__))
#define dev_err_ratelimited(...)  __print_limited(dev_err(__VA_ARGS__))
#define dev_warn_ratelimited(...) __print_limited(dev_warn(__VA_ARGS__))
#define dev_info_ratelimited(...) __print_limited(dev_info(__VA_ARGS__))
#define dev_dbg_ratelimited(...)  __print_debug(__print_limited(dev_dbg(__VA_ARGS__)))

#define dev_notice_once(...)	    __print_once(dev_notice(__VA_ARGS__))
#define dev_dbg_once(...)	    __print_debug(__print_once(dev_dbg(__VA_ARGS__)))
#define dev_crit_ratelimited(...)   __print_limited(dev_crit(__VA_ARGS__))
#define dev_notice_ratelimited(...) __print_limited(dev_notice(__VA_ARGS__))
#define dev_WARN(dev, fmt, ...)	    WARN(1, "%s: " fmt, dev_name(dev), ##__VA_ARGS__)
#define dev_WARN_ONCE(dev, condition, fmt, ...) \
	WARN_ONCE(condition, "%s: " fmt, dev_name(dev), ##__VA_ARGS__)
#define dev_err_ptr_probe(dev, error, ...)    ERR_PTR(dev_err_probe(dev, error, __VA_ARGS__))
#define dev_err_cast_probe(dev, pointer, ...) dev_err_ptr_probe(dev, PTR_ERR(pointer), __VA_ARGS__)
