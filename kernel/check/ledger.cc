// What each module and device holds, and the moments at which they must have given it back.
#include <algorithm>
#include <ranges>

#include "kernel/check/checkers.h"
#include "kernel/mm/events.h"

namespace drydock {
namespace {

using event::Acquired;

struct Held : Acquired {
  Origin origin;
  Site site;
};

struct SetUp {
  const task_struct* task;
  Origin origin;
};

std::vector<Held> held;
std::vector<SetUp> under_way;  // They nest: a MAC's probe leads to its PHY's.
uint64_t last_serial;
// Spares nearly every free a search: it has the bit of whatever a handler has ever been given.
uint64_t handler_data_filter;

uint64_t filter_bit(const void* object) {
  return uint64_t{1} << reinterpret_cast<uintptr_t>(object) % 61;
}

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
  if (e.type == Acquired::kInterrupt) handler_data_filter |= filter_bit(e.code);
}

void on_released(event::Released& e) {
  const auto latest_first = std::views::reverse(held);
  const auto found = std::ranges::find_if(latest_first, [&](const Held& each) {
    return each.key == e.key && (!e.dev || each.dev == e.dev);
  });
  if (found != latest_first.end()) held.erase(std::prev(found.base()));
}

// A managed interrupt can only go after remove() has returned, so it is judged if it comes.
void on_freed(event::Freed& e) {
  if (!(handler_data_filter & filter_bit(e.object))) [[likely]]
    return;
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
  const auto latest_first = std::views::reverse(under_way);
  const auto mine = std::ranges::find(latest_first, cpu.current, &SetUp::task);
  const uint64_t since = mine->origin.serial;
  under_way.erase(std::prev(mine.base()));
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

Origin present_origin() {
  for (const SetUp& each : std::views::reverse(under_way)) {
    if (each.task == cpu.current && !cpu.interrupt_frame) return {++last_serial, each.origin.dev};
  }
  return {++last_serial, nullptr};
}

void watch_resources() {
  observe(on_acquired);
  observe(on_released);
  observe(on_freed);
  observe(on_set_up_ended);
  observe(on_unloading);
  observe<event::SetUpBegins>(
      [](auto& e) { under_way.push_back({cpu.current, {++last_serial, e.dev}}); });
  observe<event::Unbound>([](auto& e) { audit_device({"after the driver is unbound", e.dev}); });
}

}  // namespace drydock
