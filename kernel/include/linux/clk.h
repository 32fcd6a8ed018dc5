/*
 * Clocks, as a device's driver uses them. Preparing may sleep and enabling may not; a clock runs
 * once both are done. Both count, and both reach the parents. A NULL clock is one that is not
 * there: every call on it succeeds.
 */
#pragma once

#include "linux/err.h"
#include "linux/kernel.h"
#include "linux/notifier.h"

/* What a notifier is told. Its NOTIFY_BAD to the first stops the change. */
#define PRE_RATE_CHANGE	  BIT(0)
#define POST_RATE_CHANGE  BIT(1)
#define ABORT_RATE_CHANGE BIT(2)

API_BEGIN
struct clk;
struct device;
struct device_node;

struct clk_notifier_data {
	struct clk *clk;
	unsigned long old_rate, new_rate;
};

struct clk_bulk_data {
	const char *id;
	struct clk *clk;
};

/* @name is from the node's "clock-names", or NULL for the first. ERR_PTR() on failure. */
struct clk *clk_get(struct device *dev, const char *name);
void clk_put(struct clk *clk);
struct clk *devm_clk_get(struct device *dev, const char *name);
/* NULL if the device has no such clock. */
struct clk *devm_clk_get_optional(struct device *dev, const char *name);
/* These also keep it running until the driver goes. */
struct clk *devm_clk_get_enabled(struct device *dev, const char *name);
struct clk *devm_clk_get_optional_enabled(struct device *dev, const char *name);

/* These only keep it prepared. */
struct clk *devm_clk_get_prepared(struct device *dev, const char *name);
struct clk *devm_clk_get_optional_prepared(struct device *dev, const char *name);
struct clk *clk_get_optional(struct device *dev, const char *name);
struct clk *of_clk_get(struct device_node *node, int index);
struct clk *of_clk_get_by_name(struct device_node *node, const char *name);

/* Several at once: all of them, or none. Undoing goes backwards. */
int devm_clk_bulk_get(struct device *dev, int count, struct clk_bulk_data *clocks);
int devm_clk_bulk_get_optional(struct device *dev, int count, struct clk_bulk_data *clocks);
/* Gives how many the node has. */
int devm_clk_bulk_get_all(struct device *dev, struct clk_bulk_data **clocks);
int clk_bulk_prepare(int count, const struct clk_bulk_data *clocks);
int clk_bulk_enable(int count, const struct clk_bulk_data *clocks);
int clk_bulk_prepare_enable(int count, const struct clk_bulk_data *clocks);
void clk_bulk_disable(int count, const struct clk_bulk_data *clocks);
void clk_bulk_unprepare(int count, const struct clk_bulk_data *clocks);
void clk_bulk_disable_unprepare(int count, const struct clk_bulk_data *clocks);

int clk_prepare(struct clk *clk);
int clk_enable(struct clk *clk);
int clk_prepare_enable(struct clk *clk);
void clk_disable(struct clk *clk);
void clk_unprepare(struct clk *clk);
void clk_disable_unprepare(struct clk *clk);

/* In hertz. */
unsigned long clk_get_rate(struct clk *clk);
/* The rate that setting would give. One that cannot change, as the board's own, keeps what it has.
 */
long clk_round_rate(struct clk *clk, unsigned long rate);
int clk_set_rate(struct clk *clk, unsigned long rate);
/* Keeps other users from changing it. */
int clk_rate_exclusive_get(struct clk *clk);
int devm_clk_rate_exclusive_get(struct device *dev, struct clk *clk);
void clk_rate_exclusive_put(struct clk *clk);

int clk_notifier_register(struct clk *clk, struct notifier_block *block);
int devm_clk_notifier_register(struct device *dev, struct clk *clk, struct notifier_block *block);
int clk_notifier_unregister(struct clk *clk, struct notifier_block *block);
API_END
