// A sweep's result for people, for CI systems and for coverage tools.
#include <fmt/core.h>

#include <algorithm>

#include "tools/drydock/sweep/sweep.h"
#include "tools/drydock/test/outcome.h"

namespace drydock {
namespace {

size_t lines_run(const std::map<int, bool>& lines) {
  return std::ranges::count_if(lines, [](const auto& line) { return line.second; });
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::string sweep_junit(const SweepResult& result) {
  Outcome suite{"sweep"};
  for (const RunResult& run : result.runs) {
    Outcome outcome{run.trial.name(), Outcome::kPassed};
    if (!run.trouble.empty()) outcome.fail(run.trouble);
    for (const Finding& each : run.findings) outcome.fail(each.text);
    suite.add(std::move(outcome));
  }
  Outcome all;
  all.add(std::move(suite));
  return to_junit(all);
}

std::string sweep_lcov(const SweepResult& result) {
  std::string text;
  for (const auto& [file, lines] : result.coverage) {
    text += fmt::format("SF:{}\n", file);
    for (const auto& [line, hit] : lines) text += fmt::format("DA:{},{:d}\n", line, hit);
    text += fmt::format("LH:{}\nLF:{}\nend_of_record\n", lines_run(lines), lines.size());
  }
  return text;
}

std::string sweep_summary(const SweepResult& result) {
  const size_t failed_calls = std::ranges::count_if(
      result.runs, [](const RunResult& run) { return run.trial.type == Trial::kFail; });
  std::string text =
      fmt::format("{}, {} with a call made to fail{}.\n", counted(result.runs.size(), "run"),
                  failed_calls, result.cut_short ? "; stopped before the end" : "");
  for (const auto& [file, lines] : result.coverage) {
    text += fmt::format("  {:3}% of {:4} lines ran in {}\n", 100 * lines_run(lines) / lines.size(),
                        lines.size(), file);
  }
  return text + counted(result.groups.size(), "finding") + ".\n";
}

}  // namespace drydock
