/* Log lines that name a network device, which linux/netdevice.h includes. */
#pragma once

#include "linux/printk.h"

API_BEGIN
struct net_device;

__printf(3, 4) void netdev_printk(const char *level, const struct net_device *dev, const char *fmt,
				  ...);
const char *netdev_name(const struct net_device *dev);

/* Nonzero if a message that traffic can cause may be printed now. */
int net_ratelimit(void);
API_END

#define netdev_crit(dev, ...)	netdev_printk(KERN_CRIT, dev, __VA_ARGS__)
#define netdev_err(dev, ...)	netdev_printk(KERN_ERR, dev, __VA_ARGS__)
#define netdev_warn(dev, ...)	netdev_printk(KERN_WARNING, dev, __VA_ARGS__)
#define netdev_notice(dev, ...) netdev_printk(KERN_NOTICE, dev, __VA_ARGS__)
#define netdev_info(dev, ...)	netdev_printk(KERN_INFO, dev, __VA_ARGS__)
#define netdev_dbg(dev, ...)	__print_debug(netdev_printk(KERN_DEBUG, dev, __VA_ARGS__))
#define netdev_err_once(...)	__print_once(netdev_err(__VA_ARGS__))
#define netdev_warn_once(...)	__print_once(netdev_warn(__VA_ARGS__))
