// The first process boots as far as the first of the user's modules, and runs nothing more itself.
// It forks the plain run, which forks again at each call that can fail, and then the seeded runs.
#include "tools/drydock/sweep/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "kernel/core/events.h"
#include "kernel/module/loader.h"
#include "soc/error.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/report/recorded_process.h"
#include "tools/drydock/status.h"
#include "tools/drydock/sweep/forks.h"
#include "tools/drydock/sweep/scenario.h"
#include "tools/drydock/this_process.h"
#include "tools/drydock/wire/network.h"

namespace drydock {
namespace {

// Each takes a value, and has no bearing on what one run does.
constexpr auto kWholeSweepOptions = std::to_array<std::string_view>(
    {"--json", "--junit", "--lcov", "--shard", "--time", "--jobs", "--schedules", "--only"});

Arguments arguments_for(const Trial& trial) {
  Arguments words;
  bool is_value = false;
  for (const std::string& word : own_arguments()) {
    if (std::exchange(is_value, false)) continue;
    if (std::ranges::count(kWholeSweepOptions, word.substr(0, word.find('=')))) {
      is_value = word.find('=') == std::string::npos;
    } else {
      words.push_back(word);
    }
  }
  words.insert(words.begin() + 2, {"--only", trial.name()});
  return words;
}

std::string command_for(const Trial& trial) { return shell_command(arguments_for(trial)); }

std::string findings_text(const SweepResult& result) {
  std::string text;
  for (const SweepResult::Group& each : result.groups) {
    text += fmt::format("{}  seen in {} run{}\n  reproduce: {}\n", each.finding.text, each.runs,
                        each.runs == 1 ? "" : "s", each.reproduce);
  }
  return text;
}

std::string troubles_text(const SweepResult& result) {
  std::string text;
  std::set<std::string> told;
  for (const RunResult& run : result.runs) {
    if (run.trouble.empty() || !told.insert(run.trouble).second) continue;
    text += fmt::format("drydock: run {} failed: {}\n  reproduce: {}\n", run.trial.name(),
                        run.trouble, command_for(run.trial));
  }
  return text;
}

// A recording is of one run: the first that went wrong, or else the plain one.
void record_one_run(const SweepResult& result, const RecordingOptions& recording) {
  const auto wrong = std::ranges::find_if(result.runs, [](const RunResult& run) {
    return !run.findings.empty() || !run.trouble.empty();
  });
  Arguments words = arguments_for(wrong == result.runs.end() ? Trial{Trial::kPlain} : wrong->trial);
  words.erase(words.begin());
  const ProcessResult recorded = run_recorded_process(words, recording);
  if (recorded.status == kBadInput)
    throw InputError("the run could not be recorded:\n" + recorded.errors);
}

class Sweep {
 public:
  explicit Sweep(const SweepOptions& options)
      : options_(options),
        job_(options.job, options.board),
        network_({.ip = options.ip, .mac = options.mac}, options.board.seed),
        traffic_(Traffic::load(options.capture, parse_identity(options.ip, options.mac))),
        forks_(options) {}

  SweepResult run() {
    static Sweep* self;
    self = this;
    observe<event::ModuleLoading>([](auto& e) { self->on_loading(*find_module(e.self->name)); });
    observe<event::ModuleUnloading>([](auto& e) { stop_covering(*find_module(e.self->name)); });
    start_coverage();
    const std::string trouble = run_scenario();
    if (forks_.is_child()) forks_.finish(trouble);
    SweepResult result{forks_.results(), {}, collect_coverage(), forks_.cut_short() || interrupted};
    if (result.runs.empty()) result.runs = {{trial_, findings(), trouble}};
    for (const RunResult& each : result.runs) group(each, result.groups);
    return result;
  }

 private:
  std::string run_scenario() {
    std::string trouble;
    try {
      BoardOptions board = options_.board;
      if (!options_.only) board.recording = {};
      run_board(board, [&] {
        // A script may not need the network, and a failure may have been injected into its driver.
        if (job_.has_script()) network_.start();
        begin();
        trouble =
            job_.has_script() ? run_script() : run_default_scenario(modules_, traffic_, trial_);
      });
    } catch (const InputError& error) {
      // Such as a model's exception, which no injected failure excuses.
      if (!begun_ || options_.only) throw;
      return error.what();
    } catch (const std::exception& error) {
      if (!begun_) throw;
      trouble = error.what();
    }
    return trial_.type == Trial::kPlain ? trouble : "";
  }

  std::string run_script() const {
    const int status = job_.run();
    return status && !interrupted ? fmt::format("the script exited with status {}", status) : "";
  }

  bool is_users(const fs::path& module) const {
    return module.parent_path() != data_folder() / "modules" ||
           std::ranges::any_of(options_.board.modules,
                               [&](const fs::path& each) { return fs::equivalent(each, module); });
  }

  void on_loading(const LoadedModule& module) {
    if (!is_users(module.file.path())) return;
    modules_.emplace_back(module.self->name);
    // A run that is being reproduced may be under a debugger, which has breakpoints of its own.
    if (!options_.only) cover(module);
    begin();
  }

  // Returns only in a process that is to run the scenario.
  void begin() {
    if (std::exchange(begun_, true)) return;
    if (options_.only) return become(*options_.only);
    if (forks_.start({Trial::kPlain})) return become({Trial::kPlain});
    forks_.wait_for_all();
    for (const Trial& each : seeded_trials(options_.schedules, !job_.has_script())) {
      if (forks_.start(each)) return become(each);
    }
    forks_.wait_for_all();
    halt();
  }

  void become(const Trial& trial) {
    trial_ = trial;
    disturb(trial, options_.board.seed);
    if (trial.type != Trial::kPlain && trial.type != Trial::kFail) return;
    inject_failures([this](uint64_t number) {
      const Trial failure{Trial::kFail, number};
      if (options_.only) return failure == trial_;
      if (trial_.type == Trial::kFail || !forks_.start(failure)) return false;
      trial_ = failure;
      return true;
    });
  }

  static void group(const RunResult& run, std::vector<SweepResult::Group>& groups) {
    for (const Finding& finding : run.findings) {
      const auto known = std::ranges::find_if(
          groups, [&](const SweepResult::Group& each) { return each.finding.same_as(finding); });
      if (known == groups.end()) {
        groups.push_back({finding, command_for(run.trial), 1});
      } else {
        ++known->runs;
      }
    }
  }

  const SweepOptions& options_;
  Job job_;
  Network network_;
  Traffic traffic_;
  Forks forks_;
  Trial trial_;
  std::vector<std::string> modules_;
  bool begun_ = false;
};

struct Report {
  std::optional<OutputFile> file;
  std::string (*text)(const SweepResult&) = nullptr;
};

}  // namespace

int sweep_command(const SweepOptions& options) {
  const bool has_script = options.job.commands || !options.job.operands.empty();
  if (options.board.modules.empty() && !has_script)
    throw InputError("sweep needs a module (-m) or a script");
  if (!has_script && options.capture.empty() && !options.ip.empty())
    throw InputError("--ip needs a script or --capture; the built-in traffic has its own address");
  if (has_script && !options.capture.empty())
    throw InputError("--capture is for the default scenario; a script makes its own traffic");
  std::vector<fs::path> inputs = options.board.inputs();
  inputs.push_back(options.capture);
  inputs.insert(inputs.end(), options.job.operands.begin(), options.job.operands.end());
  const std::vector<fs::path> outputs{options.json, options.junit, options.lcov};
  check_outputs(options.board.outputs(outputs), inputs);
  std::array<Report, 3> reports{{{{}, sweep_json}, {{}, sweep_junit}, {{}, sweep_lcov}}};
  for (size_t i = 0; i < reports.size(); ++i) {
    if (!outputs[i].empty()) reports[i].file.emplace(outputs[i]);
  }
  catch_interrupts();

  const SweepResult result = Sweep(options).run();
  // A single run has shown its findings as they came.
  const std::string details = (options.only ? "" : findings_text(result)) + troubles_text(result);
  // This does not throw if the pipe has closed, when the files are still wanted.
  std::fputs(details.c_str(), stderr);
  for (Report& report : reports) {
    if (!report.file) continue;
    report.file->write(report.text(result));
    report.file->commit();
  }
  fmt::print(std::ranges::any_of(outputs, OutputFile::is_standard_output) ? stderr : stdout, "{}",
             sweep_summary(result));
  if (options.board.recording.is_wanted() && !options.only && !interrupted)
    record_one_run(result, options.board.recording);
  if (!result.groups.empty()) return kFindings;
  return details.empty() && !interrupted ? kSuccess : kFailure;
}

}  // namespace drydock
