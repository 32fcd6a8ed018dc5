// Timers, work items and tasklets that outlive their memory or their code. Whether one is pending
// is asked of the object itself, so only its arming needs an event.
#include <map>

#include "kernel/check/checkers.h"
#include "kernel/check/page_filter.h"
#include "kernel/core/callback_events.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "kernel/module/loader.h"

namespace drydock {
namespace {

struct Callback : event::Armed {
  Site site;
};

std::map<const void*, Callback> armed;
PageFilter ever_armed;

void on_armed(event::Armed& e) {
  // Nothing would tell us when one on a stack had gone.
  if (is_kernel_code(e.code) || !(is_dram_pointer(e.object) || module_containing(e.object))) return;
  armed[e.object] = {e, calling_site()};
  ever_armed.add(e.object);
}

[[gnu::noinline]] void check_none_is_pending(const event::Freed& e) {
  const void* end = static_cast<const char*>(e.object) + e.room;
  for (auto each = armed.lower_bound(e.object); each != armed.end() && each->first < end;
       each = armed.erase(each)) {
    const Callback& callback = each->second;
    if (!callback.is_pending(callback.object)) continue;
    report(Kind::kStillPending,
           {{"started here", callback.site}, {"it runs this", Site::of(callback.code)}},
           "frees memory that holds %s, which is still pending", callback.what);
    // The kernel's lists lead into that memory.
    if (!findings().empty()) halt();
  }
}

}  // namespace

void watch_callbacks() {
  observe(on_armed);
  observe<event::Freed>([](event::Freed& e) {
    if (ever_armed.may_hold(e.object, e.room)) check_none_is_pending(e);
  });
}

bool audit_callbacks(const module* unloading) {
  bool any = false;
  std::erase_if(armed, [&](const auto& entry) {
    const Callback& callback = entry.second;
    const Site code = Site::of(callback.code);
    if (!code.is_in(unloading) && !Site::of(callback.object).is_in(unloading)) return false;
    if (callback.is_pending(callback.object)) {
      any = true;
      report_at(callback.site, Kind::kStillPending, {{"it runs this", code}},
                "%s that was started here can still run when the module is unloaded",
                callback.what);
    }
    return true;
  });
  return any;
}

}  // namespace drydock
