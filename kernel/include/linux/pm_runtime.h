/*
 * Runtime power management. A device is suspended when its usage count is 0 and it has no active
 * child. It starts out marked as suspended, with runtime PM disabled. Calls that run the driver's
 * callbacks sleep; the asynchronous ones (get, put, request) work in any context.
 */
#pragma once

#include "linux/device.h"

#define RPM_ASYNC   0x1
#define RPM_GET_PUT 0x4 /* Change the usage count first. */
#define RPM_AUTO    0x8 /* Honour the autosuspend delay. */

API_BEGIN
/* 0 on success, 1 if it was in that state already, -EACCES while disabled, or another error. */
int __pm_runtime_resume(struct device *dev, int flags);
int __pm_runtime_suspend(struct device *dev, int flags);
/* Asks runtime_idle(), then suspends. */
int __pm_runtime_idle(struct device *dev, int flags);

/* Resumes it and counts a use. On failure, unlike pm_runtime_get_sync(), it counts none. */
int pm_runtime_resume_and_get(struct device *dev);

/* These two nest. */
void pm_runtime_enable(struct device *dev);
void pm_runtime_disable(struct device *dev);
int devm_pm_runtime_enable(struct device *dev);

/* States what the hardware is doing. Only while disabled, or after a callback has failed. */
int __pm_runtime_set_status(struct device *dev, unsigned int status);

/* With autosuspend, a device stays up for @ms after it was last marked busy. */
void __pm_runtime_use_autosuspend(struct device *dev, bool use);
void pm_runtime_set_autosuspend_delay(struct device *dev, int ms);
void pm_runtime_mark_last_busy(struct device *dev);

/* For system sleep: suspend whatever the usage count, and later restore the state that it had. */
int pm_runtime_force_suspend(struct device *dev);
int pm_runtime_force_resume(struct device *dev);

static inline void pm_runtime_get_noresume(struct device *dev)
{
	atomic_inc(&dev->power.usage_count);
}

static inline void pm_runtime_put_noidle(struct device *dev)
{
	atomic_add_unless(&dev->power.usage_count, -1, 0);
}

static inline bool pm_runtime_enabled(const struct device *dev)
{
	return !dev->power.disable_depth;
}

static inline bool pm_runtime_status_suspended(const struct device *dev)
{
	return dev->power.runtime_status == RPM_SUSPENDED;
}

static inline bool pm_runtime_suspended(const struct device *dev)
{
	return pm_runtime_enabled(dev) && pm_runtime_status_suspended(dev);
}

static inline bool pm_runtime_active(const struct device *dev)
{
	return !pm_runtime_enabled(dev) || dev->power.runtime_status == RPM_ACTIVE;
}

static inline void pm_suspend_ignore_children(struct device *dev, bool ignore)
{
	dev->power.ignore_children = ignore;
}

/* Promises that its callbacks do not sleep, so that every call works in any context. Its parent
 * stays awake. */
void pm_runtime_irq_safe(struct device *dev);
/* Keep it awake, and stop doing so. They do not nest. */
void pm_runtime_forbid(struct device *dev);
void pm_runtime_allow(struct device *dev);
/* If it is active, and for the first also in use, these count a use and give 1. -EINVAL while
 * disabled. */
int pm_runtime_get_if_in_use(struct device *dev);
int pm_runtime_get_if_active(struct device *dev);
/* Marks it active and enables it, until the driver goes. */
int devm_pm_runtime_set_active_enabled(struct device *dev);
API_END

#define pm_runtime_resume(dev)	    __pm_runtime_resume(dev, 0)
#define pm_runtime_suspend(dev)	    __pm_runtime_suspend(dev, 0)
#define pm_runtime_autosuspend(dev) __pm_runtime_suspend(dev, RPM_AUTO)
#define pm_runtime_idle(dev)	    __pm_runtime_idle(dev, 0)
#define pm_request_resume(dev)	    __pm_runtime_resume(dev, RPM_ASYNC)
#define pm_request_autosuspend(dev) __pm_runtime_suspend(dev, RPM_ASYNC | RPM_AUTO)
#define pm_request_idle(dev)	    __pm_runtime_idle(dev, RPM_ASYNC)
#define pm_runtime_get(dev)	    __pm_runtime_resume(dev, RPM_GET_PUT | RPM_ASYNC)
#define pm_runtime_get_sync(dev)    __pm_runtime_resume(dev, RPM_GET_PUT)
#define pm_runtime_put(dev)	    __pm_runtime_idle(dev, RPM_GET_PUT | RPM_ASYNC)
#define pm_runtime_put_sync(dev)    __pm_runtime_idle(dev, RPM_GET_PUT)
#define pm_runtime_put_autosuspend(dev) \
	__pm_runtime_suspend(dev, RPM_GET_PUT | RPM_ASYNC | RPM_AUTO)
#define pm_runtime_put_sync_autosuspend(dev) __pm_runtime_suspend(dev, RPM_GET_PUT | RPM_AUTO)
#define pm_runtime_put_sync_suspend(dev)     __pm_runtime_suspend(dev, RPM_GET_PUT)
#define pm_runtime_set_active(dev)	     __pm_runtime_set_status(dev, RPM_ACTIVE)
#define pm_runtime_set_suspended(dev)	     __pm_runtime_set_status(dev, RPM_SUSPENDED)
#define pm_runtime_use_autosuspend(dev)	     __pm_runtime_use_autosuspend(dev, true)
#define pm_runtime_dont_use_autosuspend(dev) __pm_runtime_use_autosuspend(dev, false)

#define DEFINE_RUNTIME_DEV_PM_OPS(name, down, up, idle)                                \
	const struct dev_pm_ops name = { SYSTEM_SLEEP_PM_OPS(pm_runtime_force_suspend, \
							     pm_runtime_force_resume)  \
						 RUNTIME_PM_OPS(down, up, idle) }
