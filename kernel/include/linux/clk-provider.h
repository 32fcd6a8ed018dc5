/* Clocks, as the driver of a clock controller makes them. It embeds a clk_hw in each of its own. */
#pragma once

#include "linux/clk.h"
#include "linux/of.h"

#define CLK_SET_RATE_PARENT  BIT(2)  /* One that cannot round a rate leaves that to its parent. */
#define CLK_GET_RATE_NOCACHE BIT(6)  /* As is true of every clock here. */
#define CLK_IGNORE_UNUSED    BIT(3)  /* Leave it as it is found, even if nobody uses it. */
#define CLK_IS_CRITICAL	     BIT(11) /* Keep it running. */

API_BEGIN
struct clk_hw;

struct clk_rate_request {
	unsigned long rate, min_rate, max_rate;
	unsigned long best_parent_rate;
};

/* All are optional. The kernel does the counting, so they are called only for a change. */
struct clk_ops {
	int (*prepare)(struct clk_hw *hw);
	void (*unprepare)(struct clk_hw *hw);
	int (*is_prepared)(struct clk_hw *hw);
	/* These run with interrupts off. */
	int (*enable)(struct clk_hw *hw);
	void (*disable)(struct clk_hw *hw);
	int (*is_enabled)(struct clk_hw *hw);
	/* In place of disable(), for a clock that was left running and has no user after boot. */
	void (*disable_unused)(struct clk_hw *hw);
	unsigned long (*recalc_rate)(struct clk_hw *hw, unsigned long parent_rate);
	/* Either of these gives the nearest rate that it can make, and the next sets that. */
	long (*round_rate)(struct clk_hw *hw, unsigned long rate, unsigned long *parent_rate);
	int (*determine_rate)(struct clk_hw *hw, struct clk_rate_request *request);
	int (*set_rate)(struct clk_hw *hw, unsigned long rate, unsigned long parent_rate);
};

/* Only needed while the clock is being registered. */
struct clk_init_data {
	const char *name;
	const struct clk_ops *ops;
	const char *const *parent_names;
	u8 num_parents; /* At most one, which must be registered already. */
	unsigned long flags;
};

struct clk_hw {
	struct clk_core *core;
	struct clk *clk; /* The provider's own hold on it. */
	const struct clk_init_data *init;
};

/* A parent must be registered before its children. -EEXIST if the name is taken. */
int clk_hw_register(struct device *dev, struct clk_hw *hw);
int devm_clk_hw_register(struct device *dev, struct clk_hw *hw);
void clk_hw_unregister(struct clk_hw *hw);
const char *clk_hw_get_name(const struct clk_hw *hw);
unsigned long clk_hw_get_rate(const struct clk_hw *hw);

/* The older forms, which give hw->clk or an ERR_PTR(). */
struct clk *clk_register(struct device *dev, struct clk_hw *hw);
struct clk *devm_clk_register(struct device *dev, struct clk_hw *hw);
struct clk_hw *__clk_get_hw(struct clk *clk);
#define clk_unregister(clk) clk_hw_unregister(__clk_get_hw(clk))
#define __clk_get_name(clk) ((clk) ? clk_hw_get_name(__clk_get_hw(clk)) : NULL)

struct clk_hw *devm_clk_hw_register_fixed_rate(struct device *dev, const char *name,
					       const char *parent_name, unsigned long flags,
					       unsigned long rate);

/* A clock whose rate is its parent's times @mult over @div. ERR_PTR() on failure. */
struct clk_hw *devm_clk_hw_register_fixed_factor(struct device *dev, const char *name,
						 const char *parent_name, unsigned long flags,
						 unsigned int mult, unsigned int div);

/* Has @get turn the "clocks" entries that name the device's node into clocks. */
int devm_of_clk_add_hw_provider(struct device *dev,
				struct clk_hw *(*get)(struct of_phandle_args *specifier,
						      void *data),
				void *data);

/* The same for any node, until it is deleted or the clock that is its @data is unregistered. */
int of_clk_add_hw_provider(struct device_node *node,
			   struct clk_hw *(*get)(struct of_phandle_args *specifier, void *data),
			   void *data);
int of_clk_add_provider(struct device_node *node,
			struct clk *(*get)(struct of_phandle_args *specifier, void *data),
			void *data);
void of_clk_del_provider(struct device_node *node);
struct clk *of_clk_src_simple_get(struct of_phandle_args *specifier, void *data);

/* Ready-made for that: @data is the one clock, or a table that the entry's cell indexes. */
struct clk_hw *of_clk_hw_simple_get(struct of_phandle_args *specifier, void *data);
struct clk_hw *of_clk_hw_onecell_get(struct of_phandle_args *specifier, void *data);

struct clk *of_clk_src_onecell_get(struct of_phandle_args *specifier, void *data);
struct clk_onecell_data {
	struct clk **clks;
	unsigned int clk_num;
};
struct clk_hw_onecell_data {
	unsigned int num;
	__extension__ struct clk_hw *hws[];
};

/* The name of an entry of the node's own "clocks", or NULL. */
const char *of_clk_get_parent_name(const struct device_node *node, int index);
API_END
