// A sweep's result for people, for CI systems and for coverage tools.
#include <fmt/core.h>

#include <algorithm>

#include "tools/drydock/sweep/sweep.h"

namespace drydock {
namespace {

// XML cannot hold control characters, even as references.
std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const unsigned char each : text) {
    if (each < ' ' && each != '\n' && each != '\t') {
      escaped += '?';
    } else if (each == '<' || each == '>' || each == '&' || each == '"') {
      escaped += fmt::format("&#{};", int{each});
    } else {
      escaped += static_cast<char>(each);
    }
  }
  return escaped;
}

size_t lines_run(const std::map<int, bool>& lines) {
  return std::ranges::count_if(lines, [](const auto& line) { return line.second; });
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::string sweep_junit(const SweepResult& result) {
  std::string cases;
  size_t failures = 0;
  for (const RunResult& run : result.runs) {
    std::string text = run.trouble;
    for (const Finding& each : run.findings) text += each.text;
    cases += fmt::format(R"(  <testcase classname="sweep" name="{}")", run.trial.name());
    failures += !text.empty();
    cases += text.empty() ? "/>\n"
                          : fmt::format("><failure message=\"{}\">{}</failure></testcase>\n",
                                        xml_text(text.substr(0, text.find('\n'))), xml_text(text));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuite name=\"sweep\" tests=\"{}\" failures=\"{}\">\n{}</testsuite>\n",
      result.runs.size(), failures, cases);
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
