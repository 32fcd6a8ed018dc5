/*
 * Clocks, as a device's driver uses them. Preparing may sleep and enabling may not; a clock runs
 * once both are done. Both count, and both reach the parents. A NULL clock is one that is not
 * there: every call on it succeeds.
 */
#pragma once

#include "linux/err.h"
#include "linux/kernel.h"

API_BEGIN
struct clk;
struct device;

/* @name is from the node's "clock-names", or NULL for the first. ERR_PTR() on failure. */
struct clk *clk_get(struct device *dev, const char *name);
void clk_put(struct clk *clk);
struct clk *devm_clk_get(struct device *dev, const char *name);
/* NULL if the device has no such clock. */
struct clk *devm_clk_get_optional(struct device *dev, const char *name);
/* These also keep it running until the driver goes. */
struct clk *devm_clk_get_enabled(struct device *dev, const char *name);
struct clk *devm_clk_get_optional_enabled(struct device *dev, const char *name);

int clk_prepare(struct clk *clk);
int clk_enable(struct clk *clk);
int clk_prepare_enable(struct clk *clk);
void clk_disable(struct clk *clk);
void clk_unprepare(struct clk *clk);
void clk_disable_unprepare(struct clk *clk);

/* In hertz. */
unsigned long clk_get_rate(struct clk *clk);
API_END
