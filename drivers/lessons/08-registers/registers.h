/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/bits.h>
#include <linux/types.h>

#define REG_ID	    0x00
#define REG_CONTROL 0x04
#define REG_STATUS  0x08
#define REG_LABEL   0x20

#define CONTROL_GAIN	GENMASK(6, 4)
#define STATUS_POWER_ON BIT(2)

unsigned int sampler_major(void __iomem *regs);
void sampler_set_gain(void __iomem *regs, unsigned int gain);
void sampler_clear_power_on(void __iomem *regs);
u32 sampler_serial(void __iomem *regs);
