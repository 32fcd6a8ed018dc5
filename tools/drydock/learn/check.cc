#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <thread>

#include "tools/drydock/build/builder.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/learn/lesson.h"
#include "tools/drydock/status.h"
#include "tools/drydock/test/cases.h"

namespace drydock {
namespace {

// Scripts load a module by its name, so each gets a copy that has it.
Project build_project(const Lesson& lesson, const fs::path& scratch) {
  Project project{"lesson"};
  std::vector<std::future<std::vector<BuiltModule>>> builds;
  const auto build = [&](const fs::path& source) {
    builds.push_back(std::async(std::launch::async, build_modules, BuildOptions{{source}}));
  };
  build(lesson.folder);
  for (const fs::path& file : fs::directory_iterator(lesson.source / "check")) {
    if (file.extension() == ".c") build(file);
    if (file.extension() == ".dtso") project.board.overlays.push_back(file);
    if (file.extension() == ".sh") project.scripts.push_back(file);
  }
  for (auto& each : builds) {
    for (const BuiltModule& built : each.get()) {
      fs::copy_file(built.path, scratch / (built.name + ".ko"));
      project.board.modules.push_back(built.path);
      project.module_sources.push_back(scratch / (built.name + ".ko"));
    }
  }
  return project;
}

// Where the check is, and how to run it by hand, are of no use to a learner.
void print_log(const std::string& log) {
  for (const std::string& line : split(log, "\n")) {
    if (line.find("ASSERTION FAILED at") == std::string::npos &&
        !line.starts_with("  reproduce: ") && !line.starts_with("The script ended with"))
      fmt::print("        {}\n", line);
  }
}

}  // namespace

int check_lesson(const Lesson& lesson, const RecordingOptions& recording) {
  const ScratchFolder scratch;
  Project project = build_project(lesson, scratch.path());
  std::vector<TestCase> cases = find_cases(project);
  std::ranges::sort(cases, {}, &TestCase::name);
  std::vector<std::function<int()>> jobs;
  std::ranges::transform(cases, std::back_inserter(jobs), &TestCase::job);
  const std::vector<ChildResult> results =
      run_in_children(jobs, std::max(std::thread::hardware_concurrency(), 1U));

  const TestCase* first_failure = nullptr;
  bool has_findings = false;
  for (size_t i = 0; i < cases.size(); ++i) {
    Outcome outcome = judge(cases[i], results[i]);
    const bool passed = outcome.status == Outcome::kPassed;
    std::ranges::replace(outcome.name, '_', ' ');
    fmt::print("  {}  {}\n", passed ? "ok  " : "FAIL", outcome.name);
    // Later failures often follow from the first.
    if (!first_failure) print_log(outcome.log);
    if (!passed && !first_failure) first_failure = &cases[i];
    has_findings |= !outcome.findings.empty();
  }
  record_case(first_failure ? *first_failure : cases.back(), {&project, 1}, recording);
  return has_findings ? kFindings : first_failure ? kFailure : kSuccess;
}

}  // namespace drydock
