/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes a file of small buggy drivers into one module. Its probe runs the CASE that the parameter
 * `which` names, or with `fixed` that case's corrected twin. A comment "CASE: KIND" marks each line
 * that is to be blamed.
 */
#include <linux/clk.h>
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/netdevice.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "hardware.h"

static char *which;
module_param(which, charp, 0);
static bool fixed;
module_param(fixed, bool, 0);

static struct device *dev;
static void __iomem *regs;
static int irq;
/* A case may set these. The first fails the probe, and the second runs at removal. */
static int probe_error;
static void (*undo)(void);
/* Keeps the compiler from seeing through a case. */
static volatile long sink __maybe_unused;

struct bug_case {
	const char *name;
	void (*run)(void);
};
extern const struct bug_case __start_cases[], __stop_cases[];

#define CASE(name)                                                                            \
	static void case_##name(void);                                                        \
	static const struct bug_case entry_##name __used __section("cases") = { #name, case_##name }; \
	static void case_##name(void)

static int bugs_probe(struct platform_device *pdev)
{
	const struct bug_case *each;

	dev = &pdev->dev;
	regs = devm_platform_ioremap_resource(pdev, 0);
	irq = platform_get_irq(pdev, 0);
	if (IS_ERR(regs))
		return PTR_ERR(regs);

	for (each = __start_cases; each < __stop_cases; each++) {
		if (!strcmp(each->name, which))
			each->run();
	}
	return probe_error;
}

static void bugs_remove(struct platform_device *pdev)
{
	if (undo)
		undo();
}

static inline void start_clocks(void)
{
	devm_clk_get_enabled(dev, "ipg");
	devm_clk_get_enabled(dev, "ahb");
}

static const struct of_device_id bugs_match[] = { { .compatible = "fsl,imx6ul-fec" }, {} };
MODULE_DEVICE_TABLE(of, bugs_match);

static struct platform_driver bugs_driver = {
	.driver = { .name = "bugs", .of_match_table = bugs_match },
	.probe = bugs_probe,
	.remove = bugs_remove,
};
module_platform_driver(bugs_driver);
MODULE_LICENSE("GPL");
