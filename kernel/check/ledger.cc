// What each module and device holds, and the moments at which they must have given it back.
#include <algorithm>
#include <ranges>

#include "kernel/check/checkers.h"
#include "kernel/check/page_filter.h"
#include "kernel/mm/events.h"

namespace drydock {
namespace {

using event::Acquired;

struct Held : Acquired {
  Origin origin;
  Site site;
};

std::vector<Held> held;
PageFilter given_to_handlers;

void on_acquired(Acquired& e) {
  const Site site = calling_site();
  // The kernel's own threads, and registers that it maps for all to share, are its own business.
  if (!site || (e.type == Acquired::kThread && is_kernel_code(e.code)) ||
      (e.type == Acquired::kRegisters && !site.function_called().ends_with("ioremap") &&
       site.function_called() != "of_iomap" && site.function_called() != "request_mem_region"))
    return;
  Origin origin = present_origin();
  // A first probe may register something, or start a thread, that serves the whole module.
  if (e.dev || e.type == Acquired::kRegistration || e.type == Acquired::kThread) origin.dev = e.dev;
  held.push_back({e, origin, site});
  if (e.type == Acquired::kInterrupt) given_to_handlers.add(e.code);
}

void on_released(event::Released& e) {
  const auto latest_first = std::views::reverse(held);
  const auto found = std::ranges::find_if(latest_first, [&](const Held& each) {
    return each.key == e.key && (!e.dev || each.dev == e.dev);
  });
  if (found != latest_first.end()) held.erase(std::prev(found.base()));
}

// A managed interrupt can only go after remove() has returned, so it is judged if it comes.
[[gnu::noinline]] void check_no_handler_is_given(const event::Freed& e) {
  for (const Held& each : held) {
    if (each.type == Acquired::kInterrupt && each.code == e.object &&
        !each.site.function_called().starts_with("devm_")) {
      report(Kind::kStillPending, {{"requested here", each.site}},
             "frees what an interrupt handler is given, before free_irq()");
    }
  }
}

// True if the kernel could still call the driver through something that is left.
bool audit_resources(const Audit& audit, bool supplies) {
  bool callable = false;
  for (const Held& each : held) {
    if (!audit.covers(each.origin, each.site) || (each.type == Acquired::kSupply && !supplies))
      continue;
    if (each.type == Acquired::kThread) {
      report_at(each.site, Kind::kStillPending, {}, "%s that was started here is still running %s",
                each.what, audit.when);
    } else {
      report_at(each.site, Kind::kLeak, {}, "%s is left behind %s", each.what, audit.when);
    }
    callable |= each.type != Acquired::kSupply && each.type != Acquired::kRegisters;
  }
  return callable;
}

void audit_device(const Audit& audit) {
  audit_resources(audit, true);
  audit_mappings(audit);
  audit_heap(audit);
}

void on_set_up_ended(event::SetUpEnded& e) {
  const auto latest_first = std::views::reverse(set_ups);
  const auto mine = std::ranges::find(latest_first, cpu.current, &SetUp::task);
  const uint64_t since = mine->origin.serial;
  set_ups.erase(std::prev(mine.base()));
  if (!e.error || !e.dev) return;
  if (e.step == event::SetUpEnded::kProbe)
    return audit_device({"after the probe has failed", e.dev, since});
  // Runtime PM may turn a clock off later, and remove() may unmap what open keeps.
  const Audit audit{"after opening has failed", e.dev, since};
  audit_resources(audit, false);
  audit_heap(audit);
}

void on_unloading(event::ModuleUnloading& e) {
  const Audit audit{.when = "when the module is unloaded", .unloading = e.self};
  const bool pending = audit_callbacks(e.self);
  const bool callable = audit_resources(audit, true);
  audit_mappings(audit);
  audit_heap(audit);
  // The kernel would go on to run code that is no longer there.
  if ((pending || callable) && !findings().empty()) halt();
  std::erase_if(held, [&](const Held& each) { return each.site.is_in(e.self); });
}

}  // namespace

void watch_resources() {
  observe(on_acquired);
  observe(on_released);
  observe<event::Freed>([](event::Freed& e) {
    if (given_to_handlers.may_hold(e.object, 1)) check_no_handler_is_given(e);
  });
  observe(on_set_up_ended);
  observe(on_unloading);
  observe<event::SetUpBegins>(
      [](auto& e) { set_ups.push_back({cpu.current, {++last_serial, e.dev}}); });
  observe<event::Unbound>([](auto& e) { audit_device({"after the driver is unbound", e.dev}); });
}

}  // namespace drydock
