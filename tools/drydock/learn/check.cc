#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "soc/error.h"
#include "tools/drydock/build/builder.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/learn/lesson.h"
#include "tools/drydock/report/recorded_process.h"
#include "tools/drydock/status.h"
#include "tools/drydock/test/cases.h"
#include "tools/drydock/this_process.h"

namespace drydock {
namespace {

std::vector<fs::path> checks_of_kind(const Lesson& lesson, const char* extension) {
  std::vector<fs::path> files(fs::directory_iterator(lesson.source / "check"), {});
  std::erase_if(files, [=](const fs::path& each) { return each.extension() != extension; });
  std::ranges::sort(files);
  return files;
}

// Each line of the list is a program, and the Debian packages that it takes.
void check_tools(const Lesson& lesson) {
  for (const std::string& line : split(read_text(lesson.source / "check/needs.txt"), "\n")) {
    const std::string program = line.substr(0, line.find(' '));
    try {
      run_process({program, "--version"});
    } catch (const InputError&) {
      throw InputError(fmt::format("lesson {} needs {}. On Debian: apt install{}", lesson.number,
                                   program, line.substr(program.size())));
    }
  }
}

void make(const Lesson& lesson, const fs::path& output) {
  check_tools(lesson);
  // A Makefile cannot take a path with a space in it, so it builds in a copy.
  fs::create_directory(output.parent_path());
  for (const fs::directory_entry& entry : fs::directory_iterator(lesson.folder)) {
    const fs::path name = entry.path().filename();
    // The linker and mkimage cannot read a byte-order mark.
    if (entry.is_regular_file())
      write_file(output.parent_path() / name,
                 fs::exists(lesson.source / name) ? read_text(entry) : read_file(entry));
  }
  const ProcessResult made =
      run_process({"make", "-s", "-j2", "OUT=" + output.filename().string()}, output.parent_path());
  fmt::print(stderr, "{}", made.errors);
  if (!made.ok()) throw Failure("the build failed");
}

// Scripts load a module by its name, so each gets a copy that has it.
std::vector<fs::path> build_lessons_modules(const Lesson& lesson, const fs::path& output) {
  std::vector<fs::path> sources = checks_of_kind(lesson, ".c");
  sources.insert(sources.begin(), lesson.folder);
  std::vector<std::future<std::vector<BuiltModule>>> builds;
  for (const fs::path& source : sources)
    builds.push_back(std::async(std::launch::async, build_modules, BuildOptions{{source}}));
  std::vector<fs::path> modules;
  fs::create_directories(output);
  for (auto& each : builds) {
    for (const BuiltModule& built : each.get()) {
      fs::copy_file(built.path, output / (built.name + ".ko"));
      modules.push_back(built.path);
    }
  }
  return modules;
}

std::vector<Outcome> run_on_board(Project& project, const RecordingOptions& recording) {
  std::vector<TestCase> cases = find_cases(project);
  std::ranges::sort(cases, {}, &TestCase::name);
  std::vector<std::function<int()>> jobs;
  std::ranges::transform(cases, std::back_inserter(jobs), &TestCase::job);
  const std::vector<ChildResult> results = run_in_children(jobs, usable_cores());
  std::vector<Outcome> outcomes;
  std::ranges::transform(cases, results, std::back_inserter(outcomes), judge);
  const size_t failed =
      std::ranges::find(outcomes, Outcome::kFailed, &Outcome::status) - outcomes.begin();
  record_case(cases[std::min(failed, cases.size() - 1)], {&project, 1}, recording);
  return outcomes;
}

// The first line of each check is what the boot ROM or the program must say. The rest explains.
std::vector<Outcome> boot(const std::vector<fs::path>& checks, const fs::path& image,
                          RecordingOptions recording) {
  Arguments command{"boot", "--explain", "--time-limit", "0.1", image.filename()};
  for (const auto& [option, file] :
       {std::pair("--report", &recording.report), std::pair("--trace", &recording.trace)}) {
    if (file->empty()) continue;
    *file = fs::absolute(*file);
    command = command + Arguments{option, *file};
  }
  const ProcessResult booted = run_recorded_process(command, recording, image.parent_path());
  const size_t error = std::min(booted.errors.rfind("drydock: "), booted.errors.size());
  std::vector<Outcome> outcomes;
  for (const fs::path& check : checks) {
    const std::string text = read_text(check);
    Outcome& outcome = outcomes.emplace_back(Outcome{check.stem(), Outcome::kPassed});
    if ((booted.output + booted.errors).find(text.substr(0, text.find('\n'))) == std::string::npos)
      outcome.fail(text.substr(text.find('\n')) + booted.errors.substr(error));
  }
  return outcomes;
}

// Where the check is, and how to run it by hand, are of no use to a learner.
void print_log(const std::string& log) {
  for (const std::string& line : split(log, "\n")) {
    if (line.find("ASSERTION FAILED at") == std::string::npos &&
        !line.starts_with("  reproduce: ") && !line.starts_with("The script ended with"))
      fmt::print("        {}\n", line);
  }
}

int print_outcomes(std::vector<Outcome> outcomes) {
  int status = kSuccess;
  for (Outcome& outcome : outcomes) {
    const bool passed = outcome.status == Outcome::kPassed;
    std::ranges::replace(outcome.name, '_', ' ');
    fmt::print("  {}  {}\n", passed ? "ok  " : "FAIL", outcome.name);
    // Later failures often follow from the first.
    if (!status) print_log(outcome.log);
    if (!passed) status = std::max<int>(status, outcome.findings.empty() ? kFailure : kFindings);
  }
  return status;
}

}  // namespace

int check_lesson(const Lesson& lesson, const RecordingOptions& recording) {
  const ScratchFolder scratch;
  const fs::path built = scratch.path() / "work/out";
  Project project{"lesson"};
  if (fs::exists(lesson.source / "Kbuild")) {
    project.board.modules = build_lessons_modules(lesson, built);
  } else {
    make(lesson, built);
  }
  if (const std::vector<fs::path> checks = checks_of_kind(lesson, ".boot"); !checks.empty())
    return print_outcomes(boot(checks, built / "boot.imx", recording));
  project.board.overlays = checks_of_kind(lesson, ".dtso");
  project.scripts = checks_of_kind(lesson, ".sh");
  project.module_sources.assign(fs::directory_iterator(built), {});
  return print_outcomes(run_on_board(project, recording));
}

}  // namespace drydock
