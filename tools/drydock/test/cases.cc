#include "tools/drydock/test/cases.h"

#include <fmt/core.h>

#include <cstring>

#include "kernel/kunit/kunit.h"
#include "kernel/module/loader.h"
#include "soc/error.h"
#include "tools/drydock/run/job.h"
#include "tools/drydock/status.h"
#include "tools/drydock/wire/network.h"

namespace drydock {
namespace {

// Unloading is when the checkers find what a module has left behind.
void unload_modules(const BoardOptions& board) {
  for (size_t left = board.modules.size(); left; --left) {
    for (const fs::path& path : board.modules) unload_module(ModuleFile(path).info("name"));
  }
}

int run_test(const BoardOptions& board, const std::function<int()>& body) {
  std::optional<int> status;
  run_board(board, [&] {
    const int result = body();
    unload_modules(board);
    status = result;
  });
  for (const Finding& each : findings())
    send({"finding", each.kind, each.file, std::to_string(each.line), each.message});
  if (!status && findings().empty()) send({"error", "The kernel halted."});
  return status.value_or(kFailure);
}

int run_kunit(size_t suite_index, size_t case_index) {
  kunit_suite& suite = *kunit_suites().at(suite_index);
  run_kunit_case(suite, suite.test_cases[case_index],
                 {.started = [](const std::string& parameter) { send({"started", parameter}); },
                  .logged = [](const std::string& text) { send({"logged", text}); },
                  .ended =
                      [](kunit_status status, const std::string& why) {
                        send({status == KUNIT_SUCCESS   ? "passed"
                              : status == KUNIT_SKIPPED ? "skipped"
                                                        : "failed",
                              why});
                      }});
  return kSuccess;
}

int run_script(const Project& project, const fs::path& script) {
  JobOptions options{.operands = {script}};
  options.operands.insert(options.operands.end(), project.module_sources.begin(),
                          project.module_sources.end());
  const Job job(options, project.board);
  Network network({}, project.board.seed);
  return run_test(project.board, [&] {
    if (const std::string trouble = network.start(); !trouble.empty())
      fmt::print(stderr, "{}\n", trouble);
    const int status = job.run();
    if (status) send({"error", fmt::format("The script ended with status {}.", status)});
    return status ? kFailure : kSuccess;
  });
}

int list_kunit_cases(const BoardOptions& board) {
  run_board(board, [] {
    size_t suite_index = 0;
    for (const kunit_suite* suite : kunit_suites()) {
      for (size_t index = 0; suite->test_cases[index].run_case; ++index)
        send({"case", suite->name, suite->test_cases[index].name, std::to_string(suite_index),
              std::to_string(index)});
      ++suite_index;
    }
    send({"listed"});
  });
  return kSuccess;
}

std::string with_last_newline(const std::string& text) {
  return text.empty() || text.ends_with('\n') ? text : text + '\n';
}

// Carriage returns in the file may be an editor's, or may be what the script is to print.
void compare_output(const fs::path& expected, const std::string& output, Outcome& outcome) {
  const std::string wanted = with_last_newline(read_text(expected));
  if (with_last_newline(output) == wanted || output == read_file(expected)) return;
  const ScratchFolder scratch;
  write_file(scratch.path() / "expected", wanted);
  write_file(scratch.path() / "printed", with_last_newline(output));
  const ProcessResult changes =
      run_process({"diff", "-au", "--label", expected, "--label", "printed", "expected", "printed"},
                  scratch.path());
  outcome.fail(changes.output + changes.errors);
}

// Gives the outcome of a case from what it said. One that started and never ended has failed.
Outcome read_records(const std::string& name, const std::vector<Record>& records) {
  Outcome whole{name};
  std::vector<Outcome> runs;
  for (const Record& record : records) {
    const std::string& kind = record[0];
    if (kind == "started") {
      runs.push_back({record[1], Outcome::kFailed});
    } else if (kind == "logged") {
      (runs.empty() ? whole : runs.back()).log += record[1] + "\n";
    } else if (kind == "passed" || kind == "skipped") {
      runs.back().status = kind == "passed" ? Outcome::kPassed : Outcome::kSkipped;
      runs.back().why_skipped = record[1];
    } else if (kind == "finding") {
      whole.findings.push_back({record[1], record[2], std::stoi(record[3]), record[4]});
    } else if (kind == "error") {
      whole.fail(record[1]);
    }
  }
  for (Outcome& run : runs) {
    if (run.name.empty()) {
      whole.status = std::max(whole.status, run.status);
      whole.why_skipped = run.why_skipped;
      whole.log.insert(0, run.log);
    } else {
      whole.add(std::move(run));
    }
  }
  return whole;
}

}  // namespace

std::vector<TestCase> find_cases(const Project& project) {
  const BoardOptions& board = project.board;
  const std::function<int()> list = [&] { return list_kunit_cases(board); };
  const ChildResult listing = run_in_children({&list, 1}, 1)[0];
  if (listing.records.empty() || listing.records.back()[0] != "listed") {
    fmt::print(stderr, "{}", listing.errors);
    const std::string why =
        listing.records.empty() ? "the board did not boot" : listing.records.back()[1];
    if (listing.status == kBadInput) throw InputError(why);
    throw Failure(why);
  }
  std::vector<TestCase> cases;
  for (const Record& each : listing.records) {
    if (each[0] != "case") continue;
    cases.push_back(
        {each[1], each[2], [&board, suite = std::stoul(each[3]), index = std::stoul(each[4])] {
           return run_test(board, [=] { return run_kunit(suite, index); });
         }});
  }
  for (const fs::path& script : project.scripts) {
    cases.push_back({project.name + "-scripts", script.stem(),
                     [&project, &script] {
                       send({"started", ""});
                       const int status = run_script(project, script);
                       send({status ? "failed" : "passed", ""});
                       return status;
                     },
                     fs::path(script).replace_extension(".expected")});
  }
  return cases;
}

void record_case(const TestCase& test, std::span<Project> projects,
                 const RecordingOptions& recording) {
  if (!recording.is_wanted()) return;
  const std::function<int()> job = [&] {
    for (Project& each : projects) each.board.recording = recording;
    return test.job();
  };
  const ChildResult result = run_in_children({&job, 1}, 1)[0];
  if (result.status == kBadInput && !result.records.empty())
    throw InputError(result.records.back()[1]);
}

Outcome judge(const TestCase& test, const ChildResult& result) {
  Outcome outcome = read_records(test.name, result.records);
  if (result.status > 128)
    outcome.fail(fmt::format("The simulator died: {}", strsignal(result.status - 128)));
  if (!result.ok() || !outcome.findings.empty()) outcome.status = Outcome::kFailed;
  if (fs::exists(test.expected)) {
    compare_output(test.expected, result.output, outcome);
  } else if (outcome.status == Outcome::kFailed) {
    outcome.log += result.output;
  }
  if (outcome.status == Outcome::kFailed) outcome.log += result.errors;
  return outcome;
}

}  // namespace drydock
