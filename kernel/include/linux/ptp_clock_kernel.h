/* Hardware clocks for the Precision Time Protocol. */
#pragma once

#include "linux/device.h"
#include "linux/ktime.h"
#include "linux/skbuff.h"
#include "linux/timecounter.h"

/* Flags of a request. */
#define PTP_ENABLE_FEATURE    0x1
#define PTP_RISING_EDGE	      0x2
#define PTP_FALLING_EDGE      0x4
#define PTP_STRICT_FLAGS      0x8
#define PTP_EXTTS_EDGES	      (PTP_RISING_EDGE | PTP_FALLING_EDGE)
#define PTP_PEROUT_DUTY_CYCLE 0x2

API_BEGIN
struct ptp_clock;
struct system_device_crosststamp;

enum ptp_pin_function { PTP_PF_NONE, PTP_PF_EXTTS, PTP_PF_PEROUT, PTP_PF_PHYSYNC };

struct ptp_pin_desc {
	char name[64];
	unsigned int index, func, chan;
};

struct ptp_clock_time {
	s64 sec;
	u32 nsec;
};

struct ptp_extts_request {
	unsigned int index, flags;
};

struct ptp_perout_request {
	struct ptp_clock_time start, period, on;
	unsigned int index, flags;
};

struct ptp_clock_request {
	enum { PTP_CLK_REQ_EXTTS, PTP_CLK_REQ_PEROUT, PTP_CLK_REQ_PPS } type;
	union {
		struct ptp_extts_request extts;
		struct ptp_perout_request perout;
	};
};

struct ptp_clock_info {
	struct module *owner;
	char name[32];
	s32 max_adj; /* In parts per billion. */
	int n_alarm, n_ext_ts, n_per_out, n_pins, pps;
	struct ptp_pin_desc *pin_config;
	/* @scaled_ppm is parts per million, with 16 bits of fraction. */
	int (*adjfine)(struct ptp_clock_info *info, long scaled_ppm);
	int (*adjtime)(struct ptp_clock_info *info, s64 ns);
	int (*gettime64)(struct ptp_clock_info *info, struct timespec64 *ts);
	int (*getcrosststamp)(struct ptp_clock_info *info,
			      struct system_device_crosststamp *stamps);
	int (*settime64)(struct ptp_clock_info *info, const struct timespec64 *ts);
	int (*enable)(struct ptp_clock_info *info, struct ptp_clock_request *request, int on);
	int (*verify)(struct ptp_clock_info *info, unsigned int pin, enum ptp_pin_function function,
		      unsigned int channel);
	/* Returns the jiffies until it should run again, or a negative number. */
	long (*do_aux_work)(struct ptp_clock_info *info);
};

enum ptp_clock_events { PTP_CLOCK_ALARM, PTP_CLOCK_EXTTS, PTP_CLOCK_EXTOFF, PTP_CLOCK_PPS };

struct ptp_clock_event {
	int type;
	int index;
	u64 timestamp;
};

/* Adds the device ptpN. ERR_PTR() on failure. */
struct ptp_clock *ptp_clock_register(struct ptp_clock_info *info, struct device *parent);
int ptp_clock_unregister(struct ptp_clock *ptp);
int ptp_clock_index(struct ptp_clock *ptp);

/* Queues an event for the clock's readers. Any context. */
void ptp_clock_event(struct ptp_clock *ptp, struct ptp_clock_event *event);

/* The pin that has this function and channel, or -1. */
int ptp_find_pin(struct ptp_clock *ptp, enum ptp_pin_function function, unsigned int channel);
#define ptp_find_pin_unlocked ptp_find_pin

/* These start and stop do_aux_work(). */
int ptp_schedule_worker(struct ptp_clock *ptp, unsigned long delay);
void ptp_cancel_worker_sync(struct ptp_clock *ptp);

static inline long scaled_ppm_to_ppb(long scaled_ppm)
{
	return (long)((scaled_ppm + 1LL) * 1000 >> 16);
}
API_END
