/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/device.h>

#define ADDER_MOST_BYTES 64

/* Has the device add 1 to each of up to that many bytes. One caller at a time. 0 or an error. */
int adder_increment(struct device *dev, u8 *bytes, size_t size);
