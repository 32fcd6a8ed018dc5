/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef WIDGET_H
#define WIDGET_H

#include <linux/device.h>

/* Gives 0 or an error. Sleeps. */
int widget_measure(struct device *dev, int *millicelsius);

#endif
