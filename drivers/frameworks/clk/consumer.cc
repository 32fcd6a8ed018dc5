#include "drivers/frameworks/clk/core.h"
#include "kernel/core/cpu.h"
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "linux/slab.h"

namespace drydock {
namespace {

clk* keep_running(device* dev, clk* clock) {
  if (IS_ERR(clock)) return clock;
  if (const int error = clk_prepare_enable(clock)) return error_pointer(error);
  return manage_pointer<clk_disable_unprepare>(dev, clock);
}

}  // namespace

clk* clk_get(device* dev, const char* name) {
  const device_node* node = dev_of_node(dev);
  const int index = name ? of_property_match_string(node, "clock-names", name) : 0;
  if (index < 0) return error_pointer(-ENOENT);
  const clk_hw* hw = clock_of_node(node, index);
  if (IS_ERR_OR_NULL(hw)) return error_pointer(PTR_ERR(hw));
  auto* clock = static_cast<clk*>(kmalloc(sizeof(clk), GFP_KERNEL));
  if (!clock) return error_pointer(-ENOMEM);
  *clock = {hw->core, dev};
  __module_get(clock->core->owner);
  return clock;
}

void clk_put(clk* clk) {
  if (!clk || WARN_ON(IS_ERR(clk))) return;
  module_put(clk->core->owner);
  kfree(clk);
}

clk* devm_clk_get(device* dev, const char* name) {
  return manage_pointer<clk_put>(dev, clk_get(dev, name));
}

clk* devm_clk_get_optional(device* dev, const char* name) {
  clk* clock = devm_clk_get(dev, name);
  return PTR_ERR(clock) == -ENOENT ? nullptr : clock;
}

clk* devm_clk_get_enabled(device* dev, const char* name) {
  return keep_running(dev, devm_clk_get(dev, name));
}

clk* devm_clk_get_optional_enabled(device* dev, const char* name) {
  return keep_running(dev, devm_clk_get_optional(dev, name));
}

int clk_prepare(clk* clk) {
  might_sleep();
  if (!clk) return 0;
  const int error = should_fail("preparing a clock") ? -EIO : prepare(clk->core);
  if (!error)
    notify(event::Acquired{event::Acquired::kSupply, clk->core, "a clock that is prepared",
                           clk->user});
  return error;
}

int clk_enable(clk* clk) {
  spend();
  return clk ? enable(clk->core) : 0;
}

void clk_disable(clk* clk) {
  spend();
  if (!IS_ERR_OR_NULL(clk)) disable(clk->core);
}

void clk_unprepare(clk* clk) {
  might_sleep();
  if (IS_ERR_OR_NULL(clk)) return;
  notify(event::Released{clk->core, clk->user});
  unprepare(clk->core);
}

int clk_prepare_enable(clk* clk) {
  if (const int error = clk_prepare(clk)) return error;
  const int error = clk_enable(clk);
  if (error) clk_unprepare(clk);
  return error;
}

void clk_disable_unprepare(clk* clk) {
  clk_disable(clk);
  clk_unprepare(clk);
}

unsigned long clk_get_rate(clk* clk) { return clk ? rate_of(clk->core) : 0; }

}  // namespace drydock
