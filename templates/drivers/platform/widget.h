/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/device.h>

/* Has the device add up 1 to 65535 bytes from kmalloc(). Gives the sum or an error. Sleeps. */
long widget_sum(struct device *dev, void *bytes, size_t size);
