// SPDX-License-Identifier: GPL-2.0-only
#include <linux/bitfield.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/unaligned.h>

#include "registers.h"

unsigned int sampler_major(void __iomem *regs)
{
#ifdef STARTING_POINT
	return readl(regs + REG_ID); /* TASK 1 */
#else
	return FIELD_GET(GENMASK(15, 8), readl(regs + REG_ID));
#endif
}
EXPORT_SYMBOL_GPL(sampler_major);

void sampler_set_gain(void __iomem *regs, unsigned int gain)
{
#ifdef STARTING_POINT
	writel(gain << 4, regs + REG_CONTROL); /* TASK 2 */
#else
	u32 others = readl(regs + REG_CONTROL) & ~CONTROL_GAIN;

	writel(others | FIELD_PREP(CONTROL_GAIN, gain), regs + REG_CONTROL);
#endif
}
EXPORT_SYMBOL_GPL(sampler_set_gain);

void sampler_clear_power_on(void __iomem *regs)
{
#ifdef STARTING_POINT
	writel(readl(regs + REG_STATUS) & ~STATUS_POWER_ON, regs + REG_STATUS); /* TASK 3 */
#else
	writel(STATUS_POWER_ON, regs + REG_STATUS);
#endif
}
EXPORT_SYMBOL_GPL(sampler_clear_power_on);

u32 sampler_serial(void __iomem *regs)
{
#ifdef STARTING_POINT
	return readl(regs + REG_LABEL + 1); /* TASK 4 */
#else
	__le32 label[2];

	label[0] = cpu_to_le32(readl(regs + REG_LABEL));
	label[1] = cpu_to_le32(readl(regs + REG_LABEL + 4));
	return get_unaligned_be32((u8 *)label + 1);
#endif
}
EXPORT_SYMBOL_GPL(sampler_serial);

MODULE_DESCRIPTION("Lesson 8: registers");
MODULE_LICENSE("GPL");
