#include <span>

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

clk* keep_prepared(device* dev, clk* clock) {
  if (IS_ERR(clock)) return clock;
  if (const int error = clk_prepare(clock)) return error_pointer(error);
  return manage_pointer<clk_unprepare>(dev, clock);
}

clk* allow_absent(clk* clock) { return PTR_ERR(clock) == -ENOENT ? nullptr : clock; }

int index_of(const device_node* node, const char* name) {
  return name ? of_property_match_string(node, "clock-names", name) : 0;
}

int get_each(device* dev, int count, clk_bulk_data* clocks, clk* (*get_one)(device*, const char*)) {
  for (clk_bulk_data& each : std::span(clocks, count)) {
    if (IS_ERR(each.clk = get_one(dev, each.id)))
      return dev_err_probe(dev, PTR_ERR_OR_ZERO(std::exchange(each.clk, nullptr)),
                           "no clock '%s'\n", each.id);
  }
  return 0;
}

void undo_each(int count, const clk_bulk_data* clocks, void (*undo)(clk*)) {
  while (count--) undo(clocks[count].clk);
}

int do_each(int count, const clk_bulk_data* clocks, int (*action)(clk*), void (*undo)(clk*)) {
  for (int i = 0; i < count; ++i) {
    if (const int error = action(clocks[i].clk)) {
      undo_each(i, clocks, undo);
      return error;
    }
  }
  return 0;
}

clk* get(const device* dev, const device_node* node, int index) {
  if (index < 0) return error_pointer(-ENOENT);
  const clk_hw* hw = clock_of_node(node, index);
  if (IS_ERR_OR_NULL(hw)) return error_pointer(PTR_ERR(hw));
  auto* clock = static_cast<clk*>(kmalloc(sizeof(clk), GFP_KERNEL));
  if (!clock) return error_pointer(-ENOMEM);
  *clock = {hw->core, dev};
  ++clock->core->holders;
  __module_get(clock->core->owner);
  return clock;
}

}  // namespace

clk* clk_get(device* dev, const char* name) {
  return get(dev, dev_of_node(dev), index_of(dev_of_node(dev), name));
}
clk* clk_get_optional(device* dev, const char* name) { return allow_absent(clk_get(dev, name)); }
clk* of_clk_get(device_node* node, int index) { return get(nullptr, node, index); }
clk* of_clk_get_by_name(device_node* node, const char* name) {
  return of_clk_get(node, index_of(node, name));
}

void clk_put(clk* clk) {
  if (!clk || WARN_ON(IS_ERR(clk))) return;
  module_put(clk->core->owner);
  --clk->core->holders;
  kfree(clk);
}

clk* devm_clk_get(device* dev, const char* name) {
  return manage_pointer<clk_put>(dev, clk_get(dev, name));
}

clk* devm_clk_get_optional(device* dev, const char* name) {
  return allow_absent(devm_clk_get(dev, name));
}

clk* devm_clk_get_prepared(device* dev, const char* name) {
  return keep_prepared(dev, devm_clk_get(dev, name));
}

clk* devm_clk_get_optional_prepared(device* dev, const char* name) {
  return keep_prepared(dev, devm_clk_get_optional(dev, name));
}

int devm_clk_bulk_get(device* dev, int count, clk_bulk_data* clocks) {
  return get_each(dev, count, clocks, devm_clk_get);
}

int devm_clk_bulk_get_optional(device* dev, int count, clk_bulk_data* clocks) {
  return get_each(dev, count, clocks, devm_clk_get_optional);
}

int devm_clk_bulk_get_all(device* dev, clk_bulk_data** clocks) {
  const int count = std::max(of_count_phandle_with_args(dev->of_node, "clocks", "#clock-cells"), 0);
  if (!(*clocks = static_cast<clk_bulk_data*>(
            devm_kcalloc(dev, count, sizeof(clk_bulk_data), GFP_KERNEL))))
    return -ENOMEM;
  for (int i = 0; i < count; ++i) {
    clk_bulk_data& each = (*clocks)[i];
    of_property_read_string_index(dev->of_node, "clock-names", i, &each.id);
    if (IS_ERR(each.clk = manage_pointer<clk_put>(dev, get(dev, dev->of_node, i))))
      return PTR_ERR_OR_ZERO(each.clk);
  }
  return count;
}

int clk_bulk_prepare(int count, const clk_bulk_data* clocks) {
  return do_each(count, clocks, clk_prepare, clk_unprepare);
}
int clk_bulk_enable(int count, const clk_bulk_data* clocks) {
  return do_each(count, clocks, clk_enable, clk_disable);
}
int clk_bulk_prepare_enable(int count, const clk_bulk_data* clocks) {
  return do_each(count, clocks, clk_prepare_enable, clk_disable_unprepare);
}
void clk_bulk_disable(int count, const clk_bulk_data* clocks) {
  undo_each(count, clocks, clk_disable);
}
void clk_bulk_unprepare(int count, const clk_bulk_data* clocks) {
  undo_each(count, clocks, clk_unprepare);
}
void clk_bulk_disable_unprepare(int count, const clk_bulk_data* clocks) {
  undo_each(count, clocks, clk_disable_unprepare);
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
