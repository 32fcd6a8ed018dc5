// The tree of clocks, and the counts that decide which of them run.
#include "drivers/frameworks/clk/core.h"

#include <algorithm>
#include <list>
#include <ranges>

#include "drivers/frameworks/frameworks.h"
#include "kernel/core/cpu.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"

namespace drydock {
namespace {

// Parents come before their children. An entry outlives its provider while it has holders.
std::list<clk_core> clocks;

void forget_unheld() {
  for (auto each = clocks.end(); each != clocks.begin();) {
    --each;
    if (each->hw || each->holders) continue;
    if (each->parent) --each->parent->holders;
    each = clocks.erase(each);
  }
}

clk_core* find_clock(std::string_view name) {
  const auto found = std::ranges::find_if(
      clocks, [=](const clk_core& each) { return each.hw && each.name == name; });
  return found == clocks.end() ? nullptr : &*found;
}

// Preparing and enabling are the same counted walk towards the root.
struct Stage {
  int clk_core::* count;
  int (*clk_ops::*on)(clk_hw*);
  void (*clk_ops::*off)(clk_hw*);
  const char* state;

  int take(clk_core* core) const {
    if (!core) return 0;
    if (!core->hw) return -ENXIO;
    if (!(core->*count)) {
      if (const int error = take(core->parent)) return error;
      if (const int error = core->ops->*on ? (core->ops->*on)(core->hw) : 0) {
        drop(core->parent);
        return error;
      }
    }
    ++(core->*count);
    return 0;
  }

  void drop(clk_core* core) const {
    if (!core || WARN(!(core->*count), "clock %s is not %s", core->name.c_str(), state) ||
        --(core->*count))
      return;
    if (core->hw && core->ops->*off) (core->ops->*off)(core->hw);
    drop(core->parent);
  }
};

constexpr Stage kPreparing{&clk_core::prepared, &clk_ops::prepare, &clk_ops::unprepare, "prepared"};
constexpr Stage kEnabling{&clk_core::enabled, &clk_ops::enable, &clk_ops::disable, "enabled"};

struct ManagedClock {
  clk_hw* hw;
  void release() const { clk_hw_unregister(hw); }
};

}  // namespace

int prepare(clk_core* core) { return kPreparing.take(core); }

void unprepare(clk_core* core) {
  WARN(core->prepared == 1 && core->enabled, "unprepares clock %s while it is enabled",
       core->name.c_str());
  kPreparing.drop(core);
}

int enable(clk_core* core) {
  if (WARN(!core->prepared, "enables clock %s, which is not prepared", core->name.c_str()))
    return -ESHUTDOWN;
  const IrqsOff irqs_off;
  return kEnabling.take(core);
}

void disable(clk_core* core) {
  const IrqsOff irqs_off;
  kEnabling.drop(core);
}

unsigned long rate_of(const clk_core* core) {
  if (!core || !core->hw) return 0;
  const unsigned long parent_rate = rate_of(core->parent);
  return core->ops->recalc_rate ? core->ops->recalc_rate(core->hw, parent_rate) : parent_rate;
}

int clk_hw_register(device* dev, clk_hw* hw) {
  might_sleep();
  const clk_init_data& init = *std::exchange(hw->init, nullptr);
  if (find_clock(init.name)) return -EEXIST;
  clk_core* parent =
      init.num_parents && init.parent_names[0] ? find_clock(init.parent_names[0]) : nullptr;
  if (!init.ops || init.num_parents > 1 || (init.num_parents && !parent)) return -EINVAL;
  forget_unheld();
  if (parent) ++parent->holders;
  module* owner = dev && dev->driver ? dev->driver->owner : nullptr;
  hw->core = &clocks.emplace_back(clk_core{init.name, hw, init.ops, parent, init.flags, owner});
  hw->clk = &(hw->core->own = {hw->core, dev});
  if (!(init.flags & CLK_IS_CRITICAL)) return 0;
  const int error = prepare(hw->core);
  return error ? error : enable(hw->core);
}

int devm_clk_hw_register(device* dev, clk_hw* hw) {
  const int error = clk_hw_register(dev, hw);
  return error ? error : manage(dev, ManagedClock{hw});
}

clk* clk_register(device* dev, clk_hw* hw) {
  const int error = clk_hw_register(dev, hw);
  return error ? error_pointer(error) : hw->clk;
}

clk* devm_clk_register(device* dev, clk_hw* hw) {
  const int error = devm_clk_hw_register(dev, hw);
  return error ? error_pointer(error) : hw->clk;
}

void clk_hw_unregister(clk_hw* hw) {
  forget_providers_of(hw);
  hw->core->hw = nullptr;
}

clk_hw* __clk_get_hw(clk* clk) { return clk ? clk->core->hw : nullptr; }
unsigned long clk_hw_get_rate(const clk_hw* hw) { return rate_of(hw->core); }

const char* clk_hw_get_name(const clk_hw* hw) { return hw->core->name.c_str(); }

void disable_unused_clocks() {
  for (const clk_core& core : clocks | std::views::reverse) {
    if (!core.hw || core.enabled || core.flags & CLK_IGNORE_UNUSED) continue;
    auto* stop = core.ops->disable_unused ? core.ops->disable_unused : core.ops->disable;
    if (const IrqsOff irqs_off; stop && core.ops->is_enabled && core.ops->is_enabled(core.hw))
      stop(core.hw);
    if (!core.prepared && core.ops->unprepare && core.ops->is_prepared &&
        core.ops->is_prepared(core.hw))
      core.ops->unprepare(core.hw);
  }
}

}  // namespace drydock
