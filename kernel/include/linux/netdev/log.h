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

/* The kinds of message that a driver's msg_enable turns on, which ethtool calls msglvl. */
enum {
	NETIF_MSG_DRV = 1 << 0,
	NETIF_MSG_PROBE = 1 << 1,
	NETIF_MSG_LINK = 1 << 2,
	NETIF_MSG_TIMER = 1 << 3,
	NETIF_MSG_IFDOWN = 1 << 4,
	NETIF_MSG_IFUP = 1 << 5,
	NETIF_MSG_RX_ERR = 1 << 6,
	NETIF_MSG_TX_ERR = 1 << 7,
	NETIF_MSG_TX_QUEUED = 1 << 8,
	NETIF_MSG_INTR = 1 << 9,
	NETIF_MSG_TX_DONE = 1 << 10,
	NETIF_MSG_RX_STATUS = 1 << 11,
	NETIF_MSG_PKTDATA = 1 << 12,
	NETIF_MSG_HW = 1 << 13,
	NETIF_MSG_WOL = 1 << 14,
};

/* Turns on the first @level kinds, or if that is out of range gives @usual. */
static inline u32 netif_msg_init(int level, int usual)
{
	return level < 0 || level > 31 ? (u32)usual : (1U << level) - 1;
}
API_END

#define netdev_crit(dev, ...)	   netdev_printk(KERN_CRIT, dev, __VA_ARGS__)
#define netdev_err(dev, ...)	   netdev_printk(KERN_ERR, dev, __VA_ARGS__)
#define netdev_warn(dev, ...)	   netdev_printk(KERN_WARNING, dev, __VA_ARGS__)
#define netdev_notice(dev, ...)	   netdev_printk(KERN_NOTICE, dev, __VA_ARGS__)
#define netdev_info(dev, ...)	   netdev_printk(KERN_INFO, dev, __VA_ARGS__)
#define netdev_dbg(dev, ...)	   __print_debug(netdev_printk(KERN_DEBUG, dev, __VA_ARGS__))
#define netdev_alert(dev, ...)	   netdev_printk(KERN_ALERT, dev, __VA_ARGS__)
#define netdev_vdbg(dev, ...)	   ((void)(0 && (netdev_printk(KERN_DEBUG, dev, __VA_ARGS__), 0)))
#define netdev_WARN(dev, fmt, ...) WARN(1, "netdevice: %s: " fmt, netdev_name(dev), ##__VA_ARGS__)
#define net_err_ratelimited(...)   ((void)(net_ratelimit() && (pr_err(__VA_ARGS__), 0)))
#define net_warn_ratelimited(...)  ((void)(net_ratelimit() && (pr_warn(__VA_ARGS__), 0)))
#define net_info_ratelimited(...)  ((void)(net_ratelimit() && (pr_info(__VA_ARGS__), 0)))
#define net_dbg_ratelimited(...)   __print_debug(net_ratelimit() && printk(KERN_DEBUG __VA_ARGS__))
#define netdev_info_once(...)	   __print_once(netdev_info(__VA_ARGS__))
#define netdev_err_once(...)	   __print_once(netdev_err(__VA_ARGS__))
#define netdev_warn_once(...)	   __print_once(netdev_warn(__VA_ARGS__))

#define netif_msg_drv(priv)	  ((priv)->msg_enable & NETIF_MSG_DRV)
#define netif_msg_probe(priv)	  ((priv)->msg_enable & NETIF_MSG_PROBE)
#define netif_msg_link(priv)	  ((priv)->msg_enable & NETIF_MSG_LINK)
#define netif_msg_timer(priv)	  ((priv)->msg_enable & NETIF_MSG_TIMER)
#define netif_msg_ifdown(priv)	  ((priv)->msg_enable & NETIF_MSG_IFDOWN)
#define netif_msg_ifup(priv)	  ((priv)->msg_enable & NETIF_MSG_IFUP)
#define netif_msg_rx_err(priv)	  ((priv)->msg_enable & NETIF_MSG_RX_ERR)
#define netif_msg_tx_err(priv)	  ((priv)->msg_enable & NETIF_MSG_TX_ERR)
#define netif_msg_tx_queued(priv) ((priv)->msg_enable & NETIF_MSG_TX_QUEUED)
#define netif_msg_intr(priv)	  ((priv)->msg_enable & NETIF_MSG_INTR)
#define netif_msg_tx_done(priv)	  ((priv)->msg_enable & NETIF_MSG_TX_DONE)
#define netif_msg_rx_status(priv) ((priv)->msg_enable & NETIF_MSG_RX_STATUS)
#define netif_msg_pktdata(priv)	  ((priv)->msg_enable & NETIF_MSG_PKTDATA)
#define netif_msg_hw(priv)	  ((priv)->msg_enable & NETIF_MSG_HW)
#define netif_msg_wol(priv)	  ((priv)->msg_enable & NETIF_MSG_WOL)

/* As in netif_err(priv, tx_err, dev, "..."). */
#define __netif_log(log, priv, kind, ...)   \
	({                                  \
		if (netif_msg_##kind(priv)) \
			log(__VA_ARGS__);   \
	})
#define netif_printk(priv, kind, ...) __netif_log(netdev_printk, priv, kind, __VA_ARGS__)
#define netif_crit(...)		      __netif_log(netdev_crit, __VA_ARGS__)
#define netif_err(...)		      __netif_log(netdev_err, __VA_ARGS__)
#define netif_warn(...)		      __netif_log(netdev_warn, __VA_ARGS__)
#define netif_notice(...)	      __netif_log(netdev_notice, __VA_ARGS__)
#define netif_info(...)		      __netif_log(netdev_info, __VA_ARGS__)
#define netif_vdbg(...)		      __netif_log(netdev_vdbg, __VA_ARGS__)
#define netif_dbg(...)		      __netif_log(netdev_dbg, __VA_ARGS__)
