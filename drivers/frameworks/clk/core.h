#pragma once

#include <string>

#include "linux/clk-provider.h"

namespace drydock {

// One user's hold on a clock.
struct clk {
  clk_core* core;
  const device* user;
  int protections = 0;  // Of its rate.
};

// One clock of the tree.
struct clk_core {
  std::string name;
  clk_hw* hw;  // Null once it is unregistered.
  const clk_ops* ops;
  clk_core* parent;
  unsigned long flags;
  module* owner;
  int prepared = 0;
  int enabled = 0;
  int protectors = 0;
  int holders = 0;  // Its users and its children.
  clk own{};
};

int prepare(clk_core* core);
void unprepare(clk_core* core);
int enable(clk_core* core);
void disable(clk_core* core);
unsigned long rate_of(const clk_core* core);

// Drops the providers that were given this clock as their data.
void forget_providers_of(const clk_hw* hw);

// The clock that an entry of a node's `clocks` names, or an ERR_PTR().
clk_hw* clock_of_node(const device_node* node, int index);

}  // namespace drydock
