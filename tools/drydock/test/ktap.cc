// The Kernel Test Anything Protocol, version 1, as KUnit writes it.
#include <fmt/core.h>

#include "tools/drydock/host/text.h"
#include "tools/drydock/test/outcome.h"

namespace drydock {
namespace {

// A line break or a '#' in a name would be read as the protocol's own.
std::string plain(std::string name) {
  std::ranges::replace_if(
      name, [](char each) { return each == '\n' || each == '\r' || each == '#'; }, ' ');
  return name;
}

std::string describe_parts(const Outcome& group, const std::string& indent) {
  std::string text = indent + "KTAP version 1\n";
  if (!indent.empty()) text += fmt::format("{}# Subtest: {}\n", indent, plain(group.name));
  text += fmt::format("{}1..{}\n", indent, group.parts.size());
  size_t number = 0;
  for (const Outcome& part : group.parts) {
    if (!part.parts.empty()) text += describe_parts(part, indent + "    ");
    for (const std::string& line : split(part.log, "\r\n"))
      text += fmt::format("{}# {}\n", indent, line);
    text +=
        fmt::format("{}{} {} {}{}\n", indent, part.status == Outcome::kFailed ? "not ok" : "ok",
                    ++number, plain(part.name),
                    part.status == Outcome::kSkipped ? " # SKIP " + plain(part.why_skipped) : "");
  }
  return text;
}

}  // namespace

std::string to_ktap(const Outcome& all) { return describe_parts(all, ""); }

}  // namespace drydock
