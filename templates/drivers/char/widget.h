/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef WIDGET_H
#define WIDGET_H

#include <linux/device.h>

/* Each moves one byte, and waits if it must and @may_wait. Getting gives the byte or an error. */
int widget_put_byte(struct device *dev, u8 byte, bool may_wait);
int widget_get_byte(struct device *dev, bool may_wait);

#endif
