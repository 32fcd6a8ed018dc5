// Drivers' lines, looked up once for each place in the code.
#include <algorithm>
#include <set>

#include "kernel/check/source_line.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock::watch {
namespace {

std::map<std::pair<const char*, const char*>, recorded::Place> places;

}  // namespace

recorded::Place place_of(const Site& site) {
  static std::set<std::string> texts;
  if (!site) return nullptr;
  const auto [entry, is_new] = places.try_emplace({site.inner, site.outer});
  if (!is_new) return entry->second;
  // An accessor in a driver's header says less than its caller does.
  CallChain lines = driver_lines_of(site);
  std::ranges::stable_partition(lines, [](const auto& each) { return each.file.ends_with(".c"); });
  if (!lines.empty())
    entry->second = &*texts.insert(short_place(lines[0].file, lines[0].line)).first;
  return entry->second;
}

void forget_places() { places.clear(); }

}  // namespace drydock::watch
