/* Clocks that keep the date, as /dev/rtcN and /sys/class/rtc show them. */
#pragma once

#include "linux/cdev.h"
#include "linux/device.h"
#include "linux/interrupt.h"
#include "linux/nvmem-provider.h"
#include "linux/poll.h"
#include "linux/seq_file.h"

/* Why it has interrupted. */
#define RTC_UF	 0x10
#define RTC_AF	 0x20
#define RTC_PF	 0x40
#define RTC_IRQF 0x80

#define RTC_VL_DATA_INVALID  BIT(0)
#define RTC_VL_BACKUP_LOW    BIT(1)
#define RTC_VL_BACKUP_EMPTY  BIT(2)
#define RTC_VL_ACCURACY_LOW  BIT(3)
#define RTC_VL_BACKUP_SWITCH BIT(4)

#define RTC_TIMESTAMP_BEGIN_0000 (-62167219200LL)
#define RTC_TIMESTAMP_BEGIN_1900 (-2208988800LL)
#define RTC_TIMESTAMP_BEGIN_2000 946684800LL
#define RTC_TIMESTAMP_END_2063	 2966371199LL
#define RTC_TIMESTAMP_END_2079	 3471292799LL
#define RTC_TIMESTAMP_END_2099	 4102444799LL
#define RTC_TIMESTAMP_END_2199	 7258118399LL
#define RTC_TIMESTAMP_END_9999	 253402300799LL

API_BEGIN
enum {
	RTC_FEATURE_ALARM,
	RTC_FEATURE_ALARM_RES_MINUTE,
	RTC_FEATURE_NEED_WEEK_DAY,
	RTC_FEATURE_ALARM_RES_2S,
	RTC_FEATURE_UPDATE_INTERRUPT,
	RTC_FEATURE_CORRECTION,
	RTC_FEATURE_BACKUP_SWITCH_MODE,
	RTC_FEATURE_ALARM_WAKEUP_ONLY,
	RTC_FEATURE_CNT
};
enum { RTC_PARAM_FEATURES, RTC_PARAM_CORRECTION, RTC_PARAM_BACKUP_SWITCH_MODE };
enum { RTC_BSM_DISABLED, RTC_BSM_DIRECT, RTC_BSM_LEVEL, RTC_BSM_STANDBY };

/* Months count from 0 and years from 1900. */
struct rtc_time {
	int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

struct rtc_wkalrm {
	unsigned char enabled, pending;
	struct rtc_time time;
};

struct rtc_param {
	u64 param;
	union {
		u64 uvalue;
		s64 svalue;
	};
	u32 index, __pad;
};

/* Each is given the parent device, with rtc_lock() held. */
struct rtc_class_ops {
	int (*ioctl)(struct device *dev, unsigned int command, unsigned long argument);
	int (*read_time)(struct device *dev, struct rtc_time *time);
	int (*set_time)(struct device *dev, struct rtc_time *time);
	int (*read_alarm)(struct device *dev, struct rtc_wkalrm *alarm);
	int (*set_alarm)(struct device *dev, struct rtc_wkalrm *alarm);
	int (*alarm_irq_enable)(struct device *dev, unsigned int on);
	int (*read_offset)(struct device *dev, long *parts_per_billion);
	int (*set_offset)(struct device *dev, long parts_per_billion);
	int (*param_get)(struct device *dev, struct rtc_param *param);
	int (*param_set)(struct device *dev, struct rtc_param *param);
	int (*proc)(struct device *dev, struct seq_file *out); /* For CONFIG_RTC_INTF_PROC. */
};

struct rtc_timer {
	bool enabled;
};

struct rtc_device {
	struct device dev;
	struct module *owner;
	int id;
	const struct rtc_class_ops *ops;
	struct mutex ops_lock;
	struct cdev char_dev;
	DECLARE_BITMAP(features, RTC_FEATURE_CNT);

	/* The times that the hardware can hold. With a start, they stand for as many from there. */
	time64_t range_min;
	timeu64_t range_max;
	timeu64_t alarm_offset_max; /* How far ahead an alarm can be, or 0. */
	time64_t start_secs;
	bool set_start_time;
	unsigned long set_offset_nsec;
	int max_user_freq;

	const struct attribute_group *groups[8];
	time64_t alarm_time;
	/* The alarm, and the update interrupt, which is never enabled. */
	struct rtc_timer aie_timer, uie_rtctimer;
	bool is_open;
	unsigned long irq_data;
	wait_queue_head_t irq_queue;
	struct work_struct irqwork;
};

/* Allocate it, fill it in and register it. ERR_PTR() on failure. */
struct rtc_device *devm_rtc_allocate_device(struct device *parent);
int __devm_rtc_register_device(struct module *owner, struct rtc_device *rtc);
#define devm_rtc_register_device(rtc) __devm_rtc_register_device(THIS_MODULE, rtc)
struct rtc_device *devm_rtc_device_register(struct device *parent, const char *name,
					    const struct rtc_class_ops *ops, struct module *owner);
/* Before it is registered. */
int rtc_add_group(struct rtc_device *rtc, const struct attribute_group *group);
int rtc_add_groups(struct rtc_device *rtc, const struct attribute_group **groups);
int devm_rtc_nvmem_register(struct rtc_device *rtc, struct nvmem_config *config);

/* Says that it has interrupted. Any context. */
void rtc_update_irq(struct rtc_device *rtc, unsigned long count, unsigned long causes);

/* For its users. These sleep. */
struct rtc_device *rtc_class_open(const char *name);
void rtc_class_close(struct rtc_device *rtc);
int rtc_read_time(struct rtc_device *rtc, struct rtc_time *time);
int rtc_set_time(struct rtc_device *rtc, struct rtc_time *time);
int rtc_read_alarm(struct rtc_device *rtc, struct rtc_wkalrm *alarm);
int rtc_set_alarm(struct rtc_device *rtc, struct rtc_wkalrm *alarm);
int rtc_alarm_irq_enable(struct rtc_device *rtc, unsigned int on);

/* The calendar. Years are whole here, but for those in a struct. Validity starts at 1970. */
int rtc_month_days(unsigned int month, unsigned int year);
int rtc_year_days(unsigned int day, unsigned int month, unsigned int year);
int rtc_valid_tm(const struct rtc_time *time);
time64_t rtc_tm_to_time64(const struct rtc_time *time);
void rtc_time64_to_tm(time64_t seconds, struct rtc_time *time);
static inline bool is_leap_year(unsigned int year) { return rtc_month_days(1, year) == 29; }
API_END

#define to_rtc_device(device)	   container_of(device, struct rtc_device, dev)
#define rtc_lock(rtc)		   mutex_lock(&(rtc)->ops_lock)
#define rtc_unlock(rtc)		   mutex_unlock(&(rtc)->ops_lock)
#define rtc_tm_sub(later, earlier) (rtc_tm_to_time64(later) - rtc_tm_to_time64(earlier))

#define RTC_AIE_ON    _IO('p', 0x01)
#define RTC_AIE_OFF   _IO('p', 0x02)
#define RTC_ALM_SET   _IOW('p', 0x07, struct rtc_time)
#define RTC_ALM_READ  _IOR('p', 0x08, struct rtc_time)
#define RTC_RD_TIME   _IOR('p', 0x09, struct rtc_time)
#define RTC_SET_TIME  _IOW('p', 0x0a, struct rtc_time)
#define RTC_WKALM_SET _IOW('p', 0x0f, struct rtc_wkalrm)
#define RTC_WKALM_RD  _IOR('p', 0x10, struct rtc_wkalrm)
#define RTC_PARAM_GET _IOW('p', 0x13, struct rtc_param)
#define RTC_PARAM_SET _IOW('p', 0x14, struct rtc_param)
#define RTC_VL_READ   _IOR('p', 0x13, unsigned int)
#define RTC_VL_CLR    _IO('p', 0x14)
