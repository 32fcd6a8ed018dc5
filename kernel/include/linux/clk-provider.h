/* Clocks, as the driver of a clock controller makes them. It embeds a clk_hw in each of its own. */
#pragma once

#include "linux/clk.h"
#include "linux/of.h"

#define CLK_IGNORE_UNUSED BIT(3)  /* Leave it as it is found, even if nobody uses it. */
#define CLK_IS_CRITICAL	  BIT(11) /* Keep it running. */

API_BEGIN
struct clk_hw;

/* All are optional. The kernel does the counting, so they are called only for a change. */
struct clk_ops {
	int (*prepare)(struct clk_hw *hw);
	void (*unprepare)(struct clk_hw *hw);
	/* These run with interrupts off. */
	int (*enable)(struct clk_hw *hw);
	void (*disable)(struct clk_hw *hw);
	int (*is_enabled)(struct clk_hw *hw);
	/* In place of disable(), for a clock that was left running and has no user after boot. */
	void (*disable_unused)(struct clk_hw *hw);
	unsigned long (*recalc_rate)(struct clk_hw *hw, unsigned long parent_rate);
};

/* Only needed while the clock is being registered. */
struct clk_init_data {
	const char *name;
	const struct clk_ops *ops;
	const char *const *parent_names;
	u8 num_parents;
	unsigned long flags;
};

struct clk_hw {
	struct clk_core *core;
	const struct clk_init_data *init;
};

/* A parent must be registered before its children. -EEXIST if the name is taken. */
int clk_hw_register(struct device *dev, struct clk_hw *hw);
int devm_clk_hw_register(struct device *dev, struct clk_hw *hw);
void clk_hw_unregister(struct clk_hw *hw);
const char *clk_hw_get_name(const struct clk_hw *hw);

/* A clock whose rate is its parent's times @mult over @div. ERR_PTR() on failure. */
struct clk_hw *devm_clk_hw_register_fixed_factor(struct device *dev, const char *name,
						 const char *parent_name, unsigned long flags,
						 unsigned int mult, unsigned int div);

/* Has @get turn the "clocks" entries that name the device's node into clocks. */
int devm_of_clk_add_hw_provider(struct device *dev,
				struct clk_hw *(*get)(struct of_phandle_args *specifier,
						      void *data),
				void *data);

/* Ready-made for that: @data is the one clock, or a table that the entry's cell indexes. */
struct clk_hw *of_clk_hw_simple_get(struct of_phandle_args *specifier, void *data);
struct clk_hw *of_clk_hw_onecell_get(struct of_phandle_args *specifier, void *data);

struct clk_hw_onecell_data {
	unsigned int num;
	__extension__ struct clk_hw *hws[];
};

/* The name of an entry of the node's own "clocks", or NULL. */
const char *of_clk_get_parent_name(const struct device_node *node, int index);
API_END
