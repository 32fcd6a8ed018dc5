// References to devices and device-tree nodes that a module has looked up and not given back.
#include <algorithm>
#include <array>
#include <map>

#include "kernel/check/checkers.h"
#include "kernel/core/events.h"

namespace drydock {
namespace {

// What other functions take is the kernel's own to give back.
constexpr auto kOnCallersBehalf = std::to_array<std::string_view>(
    {"of_node_", "of_get_", "of_find_", "of_parse_", "__of_parse_", "of_phy_find_", "get_device",
     "put_device", "bus_find_device", "class_find_device", "device_find_child"});

struct Call {
  Site site;
  int taken;
};

// An object has one from a driver's first reference until the count is back where it was.
struct Account {
  const char* what;
  int taken = 0;
  std::vector<Call> calls;
};

std::map<const void*, Account> accounts;

void on_referenced(event::Referenced& e) {
  const Site site = calling_site();
  if (!accounts.contains(e.object) && (!site || e.change < 0)) return;
  Account& account = accounts.try_emplace(e.object, e.what).first->second;
  if ((account.taken += e.change) == 0) return void(accounts.erase(e.object));
  if (!site) return;
  auto call = std::ranges::find(account.calls, site.inner,
                                [](const Call& each) { return each.site.inner; });
  if (call == account.calls.end()) call = account.calls.insert(call, {site, 0});
  call->taken += e.change;
}

bool is_on_callers_behalf(const Site& site) {
  return std::ranges::any_of(
      kOnCallersBehalf,
      [name = site.function_called()](std::string_view start) { return name.starts_with(start); });
}

void on_unloading(event::ModuleUnloading& e) {
  std::vector<std::pair<Site, const char*>> leaks;
  for (auto& [object, account] : accounts) {
    int held = 0;
    Site latest;
    std::erase_if(account.calls, [&](const Call& call) {
      if (!call.site.is_in(e.self)) return false;
      if (!is_on_callers_behalf(call.site)) return true;
      held += call.taken;
      if (call.taken > 0) latest = call.site;
      return true;
    });
    if (held > 0) leaks.emplace_back(latest, account.what);
  }
  // The objects' addresses differ from run to run, and the order of the code does not.
  std::ranges::sort(leaks, {}, [](const auto& each) { return each.first.inner; });
  for (const auto& [site, what] : leaks)
    report_at(site, Kind::kLeak, {}, "a reference to %s is left behind when the module is unloaded",
              what);
}

}  // namespace

void watch_references() {
  observe(on_referenced);
  observe(on_unloading);
}

}  // namespace drydock
