/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/device.h>

/* Each fetches @count samples into @samples, which is from kmalloc(). They return 0 or an error. */
int sampler_read_polling(struct device *dev, u16 *samples, unsigned int count);
int sampler_read_irq(struct device *dev, u16 *samples, unsigned int count);
int sampler_read_dma(struct device *dev, u16 *samples, unsigned int count);
