/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef WIDGET_H
#define WIDGET_H

#include <linux/device.h>

/* Has the device add up 1 to 65535 bytes from kmalloc(). Gives the sum or an error. Sleeps. */
long widget_sum(struct device *dev, void *bytes, size_t size);

#endif
