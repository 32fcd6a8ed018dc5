// SPDX-License-Identifier: GPL-2.0-only
/* The i.MX watchdog. It cannot be stopped, so once it is closed the kernel keeps it fed. */

#include <linux/clk.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/watchdog.h>

#define WCR 0x0
#define WSR 0x2

#define WCR_ENABLE	     BIT(2)
#define WCR_NO_RESET_NOW     (BIT(4) | BIT(5))
#define WCR_TIMEOUT(seconds) (((seconds) * 2 - 1) << 8)

#define LONGEST_S 128U

static void __iomem *wdog_regs(struct watchdog_device *wdd)
{
	return (void __force __iomem *)watchdog_get_drvdata(wdd);
}

/* Servicing it also loads the timeout, so this does for a ping too. */
static int wdog_start(struct watchdog_device *wdd)
{
	writew(WCR_NO_RESET_NOW | WCR_ENABLE | WCR_TIMEOUT(min(wdd->timeout, LONGEST_S)),
	       wdog_regs(wdd) + WCR);
	writew(0x5555, wdog_regs(wdd) + WSR);
	writew(0xaaaa, wdog_regs(wdd) + WSR);
	return 0;
}

static const struct watchdog_ops wdog_ops = { .owner = THIS_MODULE, .start = wdog_start };

static const struct watchdog_info wdog_info = {
	.identity = "i.MX watchdog",
	.options = WDIOF_SETTIMEOUT | WDIOF_KEEPALIVEPING | WDIOF_MAGICCLOSE,
};

static int wdog_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct watchdog_device *wdd;
	void __iomem *regs;
	struct clk *clk;

	wdd = devm_kzalloc(dev, sizeof(*wdd), GFP_KERNEL);
	if (!wdd)
		return -ENOMEM;

	regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(regs))
		return PTR_ERR(regs);

	clk = devm_clk_get_enabled(dev, NULL);
	if (IS_ERR(clk))
		return dev_err_probe(dev, PTR_ERR(clk), "no clock\n");

	wdd->parent = dev;
	wdd->info = &wdog_info;
	wdd->ops = &wdog_ops;
	wdd->timeout = 60;
	wdd->min_timeout = 1;
	wdd->max_hw_heartbeat_ms = LONGEST_S * 1000;
	assign_bit(WDOG_HW_RUNNING, &wdd->status, readw(regs + WCR) & WCR_ENABLE);
	watchdog_set_drvdata(wdd, (void __force *)regs);
	watchdog_init_timeout(wdd, 0, dev);
	return devm_watchdog_register_device(dev, wdd);
}

static const struct of_device_id wdog_matches[] = { { .compatible = "fsl,imx6ul-wdt" }, {} };
MODULE_DEVICE_TABLE(of, wdog_matches);

static struct platform_driver wdog_driver = {
	.probe = wdog_probe,
	.driver = { .name = "wdog", .of_match_table = wdog_matches },
};
module_platform_driver(wdog_driver);

MODULE_DESCRIPTION("i.MX watchdog");
MODULE_LICENSE("GPL");
