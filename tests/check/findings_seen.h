#pragma once

#include <set>

#include "tests/support/host.h"
#include "tools/drydock/host/text.h"

namespace drydock::test {

// "LINE: KIND" for each finding that a run has printed about `file`, and the whole of any other's
// first line.
inline std::set<std::string> findings_seen(const ProcessResult& run, const fs::path& file) {
  std::set<std::string> seen;
  std::string first;
  for (const std::string& line : split(run.errors, "\n")) {
    if (first.empty() && !line.starts_with('[') && !line.starts_with(' ')) first = line;
    if (!line.starts_with("  hint: ")) continue;
    const std::string prefix = file.string() + ":";
    if (first.starts_with(prefix)) {
      first.erase(0, prefix.size());
      first.erase(first.find(':', first.find(':') + 1));
    }
    seen.insert(std::exchange(first, {}));
  }
  return seen;
}

}  // namespace drydock::test
