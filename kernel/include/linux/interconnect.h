/* Bandwidth on a chip's own buses, without CONFIG_INTERCONNECT: there are no paths to ask it of. */
#pragma once

#include "linux/device.h"

/* The unit is the kilobyte a second. */
#define Bps_to_icc(rate)  ((rate) / 1000)
#define kBps_to_icc(rate) (rate)
#define MBps_to_icc(rate) ((rate) * 1000)

API_BEGIN
struct icc_path;

static inline struct icc_path *of_icc_get(struct device *dev, const char *name) { return NULL; }
static inline struct icc_path *devm_of_icc_get(struct device *dev, const char *name)
{
	return NULL;
}
static inline void icc_put(struct icc_path *path) {}
static inline int icc_enable(struct icc_path *path) { return 0; }
static inline int icc_disable(struct icc_path *path) { return 0; }
static inline int icc_set_bw(struct icc_path *path, u32 average, u32 peak) { return 0; }
API_END
