// Changing a clock's rate, and telling those who want to know.
#include <list>

#include "drivers/frameworks/clk/core.h"
#include "kernel/core/events.h"
#include "kernel/model/managed.h"

namespace drydock {
namespace {

struct Listener {
  clk* clock;
  notifier_block* block;
  unsigned long rate = 0;  // Before the change that is under way.
};

std::list<Listener> listeners;

bool passes_requests_up(const clk_core& core) {
  return core.flags & CLK_SET_RATE_PARENT && core.parent && !core.ops->determine_rate &&
         !core.ops->round_rate;
}

clk_core* adjustable_for(clk_core* core) {
  return passes_requests_up(*core) ? adjustable_for(core->parent) : core;
}

long nearest_rate(const clk_core& core, unsigned long wanted) {
  clk_rate_request request{
      .rate = wanted, .max_rate = ULONG_MAX, .best_parent_rate = rate_of(core.parent)};
  if (!core.hw) return -ENXIO;
  if (core.ops->determine_rate) {
    const int error = core.ops->determine_rate(core.hw, &request);
    return error ? error : static_cast<long>(request.rate);
  }
  return core.ops->round_rate ? core.ops->round_rate(core.hw, wanted, &request.best_parent_rate)
                              : static_cast<long>(rate_of(&core));
}

// What `core` would run at, were `changed` to run at `rate`.
unsigned long rate_if(const clk_core* core, const clk_core* changed, unsigned long rate) {
  if (core == changed || !core || !core->hw) return core == changed ? rate : 0;
  const unsigned long parent_rate = rate_if(core->parent, changed, rate);
  return core->ops->recalc_rate ? core->ops->recalc_rate(core->hw, parent_rate) : parent_rate;
}

// False if one of them objects.
bool tell(unsigned long step, const clk_core* changed, unsigned long rate) {
  for (Listener& each : listeners) {
    if (step == PRE_RATE_CHANGE) each.rate = rate_of(each.clock->core);
    clk_notifier_data news{each.clock, each.rate, rate_if(each.clock->core, changed, rate)};
    if (news.new_rate != news.old_rate &&
        each.block->notifier_call(each.block, step, &news) == NOTIFY_BAD && step == PRE_RATE_CHANGE)
      return false;
  }
  return true;
}

struct ManagedListener {
  clk* clock;
  notifier_block* block;
  void release() const { clk_notifier_unregister(clock, block); }
};

}  // namespace

long clk_round_rate(clk* clk, unsigned long rate) {
  might_sleep();
  return clk ? nearest_rate(*adjustable_for(clk->core), rate) : 0;
}

int clk_set_rate(clk* clk, unsigned long wanted) {
  const long rate = clk_round_rate(clk, wanted);
  if (rate < 0) return static_cast<int>(rate);
  const clk_core* core = clk ? adjustable_for(clk->core) : nullptr;
  if (!core || static_cast<unsigned long>(rate) == rate_of(core) || !core->ops->set_rate) return 0;
  if (core->protectors > clk->protections) return -EBUSY;
  int error = tell(PRE_RATE_CHANGE, core, rate) ? 0 : -EBUSY;
  if (!error) error = core->ops->set_rate(core->hw, rate, rate_of(core->parent));
  tell(error ? ABORT_RATE_CHANGE : POST_RATE_CHANGE, core, rate);
  return error;
}

int clk_rate_exclusive_get(clk* clk) {
  if (clk) ++clk->protections;
  for (clk_core* core = clk ? clk->core : nullptr; core; core = core->parent) ++core->protectors;
  return 0;
}

void clk_rate_exclusive_put(clk* clk) {
  if (!clk || WARN(!clk->protections, "gives up a hold on a rate that it does not have")) return;
  --clk->protections;
  for (clk_core* core = clk->core; core; core = core->parent) --core->protectors;
}

int devm_clk_rate_exclusive_get(device* dev, clk* clk) {
  clk_rate_exclusive_get(clk);
  return PTR_ERR_OR_ZERO(manage_pointer<clk_rate_exclusive_put>(dev, clk));
}

int clk_notifier_register(clk* clk, notifier_block* block) {
  if (!clk || !block) return -EINVAL;
  listeners.push_back({clk, block});
  notify(event::Acquired{event::Acquired::kSupply, block, "a clock notifier"});
  return 0;
}

int clk_notifier_unregister(clk* clk, notifier_block* block) {
  notify(event::Released{block});
  return listeners.remove_if(
             [=](const Listener& each) { return each.clock == clk && each.block == block; })
             ? 0
             : -ENOENT;
}

int devm_clk_notifier_register(device* dev, clk* clk, notifier_block* block) {
  const int error = clk_notifier_register(clk, block);
  return error ? error : manage(dev, ManagedListener{clk, block});
}

}  // namespace drydock
