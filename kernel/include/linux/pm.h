/* Power management: a driver's callbacks, and the state that the kernel keeps for each device. */
#pragma once

#include "linux/wait.h"
#include "linux/workqueue.h"

API_BEGIN
struct device;

/* What the older kind of suspend callback is told. */
typedef struct pm_message {
	int event;
} pm_message_t;

#define PM_EVENT_SUSPEND 2

struct dev_pm_ops {
	/* System sleep. Children go down before their parents, phase by phase, and come up after.
	 */
	int (*prepare)(struct device *dev);
	void (*complete)(struct device *dev);
	int (*suspend)(struct device *dev);
	int (*resume)(struct device *dev);
	int (*suspend_late)(struct device *dev);
	int (*resume_early)(struct device *dev);
	int (*suspend_noirq)(struct device *dev);
	int (*resume_noirq)(struct device *dev);

	/* Hibernation, which this board never enters. */
	int (*freeze)(struct device *dev);
	int (*thaw)(struct device *dev);
	int (*poweroff)(struct device *dev);
	int (*restore)(struct device *dev);
	int (*freeze_noirq)(struct device *dev);
	int (*thaw_noirq)(struct device *dev);
	int (*poweroff_noirq)(struct device *dev);
	int (*restore_noirq)(struct device *dev);

	/* One idle device, while the system runs. A nonzero runtime_idle() keeps it awake. */
	int (*runtime_suspend)(struct device *dev);
	int (*runtime_resume)(struct device *dev);
	int (*runtime_idle)(struct device *dev);
};

enum rpm_status { RPM_ACTIVE, RPM_RESUMING, RPM_SUSPENDED, RPM_SUSPENDING };

struct dev_pm_info {
	struct list_head entry; /* Every device, suppliers first. */
	bool can_wakeup;
	bool should_wakeup;
	bool wakeup_active;
	unsigned int wakeup_count;
	int wake_irq;

	enum rpm_status runtime_status;
	bool was_active; /* When runtime PM was last disabled. */
	atomic_t usage_count;
	atomic_t child_count; /* Children that are active. */
	int disable_depth;
	int runtime_error;
	bool ignore_children;
	bool irq_safe;
	bool forbidden;
	bool use_autosuspend;
	bool needs_force_resume;
	int autosuspend_delay;
	u64 last_busy;
	int request; /* What @work will do. */
	struct delayed_work work;
	wait_queue_head_t wait_queue;
};
API_END

#define SYSTEM_SLEEP_PM_OPS(down, up) \
	.suspend = down, .freeze = down, .poweroff = down, .resume = up, .thaw = up, .restore = up,
#define LATE_SYSTEM_SLEEP_PM_OPS(down, up)  .suspend_late = down, .resume_early = up,
#define NOIRQ_SYSTEM_SLEEP_PM_OPS(down, up) .suspend_noirq = down, .resume_noirq = up,
#define RUNTIME_PM_OPS(down, up, idle) \
	.runtime_suspend = down, .runtime_resume = up, .runtime_idle = idle,

#define SET_SYSTEM_SLEEP_PM_OPS	      SYSTEM_SLEEP_PM_OPS
#define SET_LATE_SYSTEM_SLEEP_PM_OPS  LATE_SYSTEM_SLEEP_PM_OPS
#define SET_NOIRQ_SYSTEM_SLEEP_PM_OPS NOIRQ_SYSTEM_SLEEP_PM_OPS
#define SET_RUNTIME_PM_OPS	      RUNTIME_PM_OPS

#define DEFINE_SIMPLE_DEV_PM_OPS(name, down, up) \
	const struct dev_pm_ops name = { SYSTEM_SLEEP_PM_OPS(down, up) }
#define SIMPLE_DEV_PM_OPS DEFINE_SIMPLE_DEV_PM_OPS
#define DEFINE_NOIRQ_DEV_PM_OPS(name, down, up) \
	const struct dev_pm_ops name = { NOIRQ_SYSTEM_SLEEP_PM_OPS(down, up) }
#define UNIVERSAL_DEV_PM_OPS(name, down, up, idle)                     \
	const struct dev_pm_ops name = { SYSTEM_SLEEP_PM_OPS(down, up) \
						 RUNTIME_PM_OPS(down, up, idle) }

/* On a Linux without power management, these give NULL. */
#define pm_ptr(pointer)	      (pointer)
#define pm_sleep_ptr(pointer) (pointer)
