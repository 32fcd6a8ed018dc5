/* Watchdogs. Opening /dev/watchdogN starts one, and each write puts its reset off. Times are in
 * seconds. */
#pragma once

#include "linux/bitops.h"
#include "linux/device.h"
#include "linux/ioctl.h"
#include "linux/notifier.h"

#define WATCHDOG_NOWAYOUT	      0
#define WATCHDOG_NOWAYOUT_INIT_STATUS 0

/* What it can do, and why it last reset. */
#define WDIOF_OVERHEAT	    0x0001
#define WDIOF_FANFAULT	    0x0002
#define WDIOF_EXTERN1	    0x0004
#define WDIOF_EXTERN2	    0x0008
#define WDIOF_POWERUNDER    0x0010
#define WDIOF_CARDRESET	    0x0020
#define WDIOF_POWEROVER	    0x0040
#define WDIOF_SETTIMEOUT    0x0080
#define WDIOF_MAGICCLOSE    0x0100 /* Closing stops it only after a 'V' has been written. */
#define WDIOF_PRETIMEOUT    0x0200
#define WDIOF_ALARMONLY	    0x0400
#define WDIOF_KEEPALIVEPING 0x8000

#define WDIOS_DISABLECARD 1
#define WDIOS_ENABLECARD  2

API_BEGIN
struct watchdog_device;

/* Bits of its status. While the hardware runs and it is not active, the kernel pings it. */
enum {
	WDOG_ACTIVE,
	WDOG_NO_WAY_OUT,
	WDOG_STOP_ON_REBOOT,
	WDOG_HW_RUNNING,
	WDOG_STOP_ON_UNREGISTER,
	WDOG_NO_PING_ON_SUSPEND
};

struct watchdog_info {
	u32 options;
	u32 firmware_version;
	u8 identity[32];
};

/* Only start() is needed. One with no stop() needs a max_hw_heartbeat_ms. */
struct watchdog_ops {
	struct module *owner;
	int (*start)(struct watchdog_device *wdd);
	int (*stop)(struct watchdog_device *wdd);
	int (*ping)(struct watchdog_device *wdd);
	unsigned int (*status)(struct watchdog_device *wdd);
	int (*set_timeout)(struct watchdog_device *wdd, unsigned int seconds);
	int (*set_pretimeout)(struct watchdog_device *wdd, unsigned int seconds);
	unsigned int (*get_timeleft)(struct watchdog_device *wdd);
	int (*restart)(struct watchdog_device *wdd, unsigned long mode, void *command);
	long (*ioctl)(struct watchdog_device *wdd, unsigned int command, unsigned long argument);
};

struct watchdog_device {
	int id;
	struct device *parent;
	const struct attribute_group **groups;
	const struct watchdog_info *info;
	const struct watchdog_ops *ops;
	unsigned int bootstatus;
	unsigned int timeout, pretimeout;
	unsigned int min_timeout, max_timeout;
	/* The kernel spaces its pings to suit these, and adds pings to reach a longer timeout. */
	unsigned int min_hw_heartbeat_ms, max_hw_heartbeat_ms;
	struct notifier_block reboot_nb, restart_nb;
	void *driver_data;
	struct watchdog_core_data *wd_data;
	unsigned long status;
};

int watchdog_register_device(struct watchdog_device *wdd);
int devm_watchdog_register_device(struct device *dev, struct watchdog_device *wdd);
void watchdog_unregister_device(struct watchdog_device *wdd);

/* Takes @seconds unless that is 0, or failing that the node's "timeout-sec". -EINVAL if they are
 * unfit. */
int watchdog_init_timeout(struct watchdog_device *wdd, unsigned int seconds, struct device *dev);
bool watchdog_timeout_invalid(struct watchdog_device *wdd, unsigned int seconds);
/* Logs that the reset is near. Any context. */
void watchdog_notify_pretimeout(struct watchdog_device *wdd);

static inline void watchdog_set_nowayout(struct watchdog_device *wdd, bool nowayout)
{
	if (nowayout)
		set_bit(WDOG_NO_WAY_OUT, &wdd->status);
}
API_END

#define watchdog_active(wdd)			 test_bit(WDOG_ACTIVE, &(wdd)->status)
#define watchdog_hw_running(wdd)		 test_bit(WDOG_HW_RUNNING, &(wdd)->status)
#define watchdog_stop_on_reboot(wdd)		 set_bit(WDOG_STOP_ON_REBOOT, &(wdd)->status)
#define watchdog_stop_on_unregister(wdd)	 set_bit(WDOG_STOP_ON_UNREGISTER, &(wdd)->status)
#define watchdog_stop_ping_on_suspend(wdd)	 set_bit(WDOG_NO_PING_ON_SUSPEND, &(wdd)->status)
#define watchdog_set_restart_priority(wdd, rank) ((void)((wdd)->restart_nb.priority = (rank)))
#define watchdog_set_drvdata(wdd, data)		 ((void)((wdd)->driver_data = (data)))
#define watchdog_get_drvdata(wdd)		 ((wdd)->driver_data)

#define WATCHDOG_IOCTL_BASE 'W'
#define WDIOC_GETSUPPORT    _IOR('W', 0, struct watchdog_info)
#define WDIOC_GETSTATUS	    _IOR('W', 1, int)
#define WDIOC_GETBOOTSTATUS _IOR('W', 2, int)
#define WDIOC_GETTEMP	    _IOR('W', 3, int)
#define WDIOC_SETOPTIONS    _IOR('W', 4, int)
#define WDIOC_KEEPALIVE	    _IOR('W', 5, int)
#define WDIOC_SETTIMEOUT    _IOWR('W', 6, int)
#define WDIOC_GETTIMEOUT    _IOR('W', 7, int)
#define WDIOC_SETPRETIMEOUT _IOWR('W', 8, int)
#define WDIOC_GETPRETIMEOUT _IOR('W', 9, int)
#define WDIOC_GETTIMELEFT   _IOR('W', 10, int)
