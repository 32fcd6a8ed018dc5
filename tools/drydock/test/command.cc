#include <fmt/core.h>
#include <fnmatch.h>

#include <utility>

#include "soc/error.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/status.h"
#include "tools/drydock/test/cases.h"
#include "tools/drydock/test/watch.h"
#include "tools/drydock/this_process.h"

namespace drydock {
namespace {

struct TestOptions {
  std::vector<fs::path> paths;
  std::vector<std::string> filters;
  fs::path junit;
  fs::path json;
  uint64_t jobs = usable_cores();
  bool list = false;
  bool watch = false;
  BoardOptions board;

  std::vector<fs::path> inputs() const {
    std::vector<fs::path> all = board.inputs();
    all.insert(all.end(), paths.begin(), paths.end());
    return all;
  }
};

bool is_chosen(const TestCase& test, const std::vector<std::string>& filters) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return !fnmatch(filter.c_str(), test.suite.c_str(), 0) ||
                  !fnmatch(filter.c_str(), (test.suite + "." + test.name).c_str(), 0);
         });
}

std::vector<TestCase> choose_cases(const std::vector<Project>& projects,
                                   const TestOptions& options) {
  std::vector<TestCase> chosen;
  for (const Project& project : projects) {
    std::ranges::copy_if(find_cases(project), std::back_inserter(chosen),
                         [&](const TestCase& each) { return is_chosen(each, options.filters); });
  }
  if (chosen.empty())
    throw InputError(options.filters.empty() ? "found no KUnit suite and no script"
                                             : "no test matches --filter");
  return chosen;
}

Outcome run_cases(const std::vector<TestCase>& cases, size_t parallel) {
  std::vector<std::function<int()>> jobs;
  std::ranges::transform(cases, std::back_inserter(jobs), &TestCase::job);
  const std::vector<ChildResult> results = run_in_children(jobs, std::max<size_t>(parallel, 1));
  Outcome all;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (all.parts.empty() || all.parts.back().name != cases[i].suite) all.add({cases[i].suite});
    Outcome outcome = judge(cases[i], results[i]);
    for (const Finding& finding : outcome.findings) {
      if (std::ranges::none_of(all.findings,
                               [&](const Finding& known) { return known.same_as(finding); }))
        all.findings.push_back(finding);
    }
    all.status = std::max(all.status, outcome.status);
    all.parts.back().add(std::move(outcome));
  }
  return all;
}

void summarise(const Outcome& all) {
  std::array<size_t, 3> counts{};
  std::string failed;
  for (const Outcome& suite : all.parts) {
    for (const Outcome& each : suite.parts) {
      ++counts.at(each.status);
      if (each.status == Outcome::kFailed)
        failed += fmt::format("FAILED {}.{}\n", suite.name, each.name);
    }
  }
  std::fflush(stdout);
  fmt::print(stderr, "{}{} passed, {} failed, {} skipped\n", failed, counts[Outcome::kPassed],
             counts[Outcome::kFailed], counts[Outcome::kSkipped]);
}

// Its place among all the cases, or 0 if none failed.
size_t first_failure(const Outcome& all) {
  size_t index = 0;
  for (const Outcome& suite : all.parts) {
    for (const Outcome& each : suite.parts) {
      if (each.status == Outcome::kFailed) return index;
      ++index;
    }
  }
  return 0;
}

int test_once(const TestOptions& options) {
  BoardOptions common = options.board;
  const RecordingOptions recording = std::exchange(common.recording, {});
  std::vector<Project> projects = prepare_projects(options.paths, common);
  const std::vector<TestCase> cases = choose_cases(projects, options);
  if (options.list) {
    for (const TestCase& each : cases) fmt::print("{}.{}\n", each.suite, each.name);
    return kSuccess;
  }
  const Outcome all = run_cases(cases, options.jobs);
  if (!OutputFile::is_standard_output(options.junit) &&
      !OutputFile::is_standard_output(options.json)) {
    // This does not throw if the pipe has closed, when the files are still wanted.
    const std::string ktap = to_ktap(all);
    std::fwrite(ktap.data(), 1, ktap.size(), stdout);
  }
  if (!options.junit.empty()) write_file(options.junit, to_junit(all));
  if (!options.json.empty()) write_file(options.json, to_json(all));
  record_case(cases[first_failure(all)], projects, recording);
  summarise(all);
  if (!all.findings.empty()) return kFindings;
  return all.status == Outcome::kFailed ? kFailure : kSuccess;
}

int test_command(const TestOptions& options) {
  check_outputs(options.board.outputs({options.junit, options.json}), options.inputs());
  if (!options.watch) return test_once(options);
  repeat_on_save(options.inputs(), [&] {
    try {
      test_once(options);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "drydock: {}\n", error.what());
    }
    fmt::print(stderr, "Waiting for a change. Ctrl-C ends this.\n");
  });
}

void declare(Command& command) {
  static TestOptions options;
  command.list("path", "PATH", options.paths,
               "A project's folder, or modules, scripts, overlays and models that go together");
  command.require("path");
  command.list("--filter", "PATTERN", options.filters,
               "Run only the tests whose SUITE or SUITE.CASE matches");
  command.flag("--list", options.list, "Name the tests and run none");
  command.flag("--watch", options.watch, "Run again whenever a source is saved");
  command.number("-j,--jobs", options.jobs,
                 "How many tests run at once; by default, one for each core");
  command.output("--junit", options.junit, "Write the result as JUnit XML");
  command.output("--json", options.json, "Write the result as JSON");
  declare_board_options(command, options.board);
  options.board.snapshot = true;  // Each test starts from the same card.
  command.runs([] { return test_command(options); });
}

const CommandDefinition kTest("test", "Run KUnit suites and scenario scripts", declare);

}  // namespace
}  // namespace drydock
