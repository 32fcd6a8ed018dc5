// `drydock sweep`: one scenario, run again for everything that could go wrong.
#pragma once

#include <optional>

#include "kernel/check/findings.h"
#include "tools/drydock/board/boot.h"
#include "tools/drydock/run/job.h"
#include "tools/drydock/sweep/coverage.h"
#include "tools/drydock/sweep/trial.h"

namespace drydock {

struct SweepOptions {
  BoardOptions board;
  JobOptions job;
  std::string ip;
  std::string mac;
  fs::path capture;
  fs::path json;
  fs::path junit;
  fs::path lcov;
  std::optional<Trial> only;
  uint64_t schedules = 200;
  uint64_t seconds = 0;  // 0 for no limit.
  uint64_t jobs = 0;     // 0 for one a core.
  uint64_t shard = 0;    // From 0.
  uint64_t shards = 1;
};

struct RunResult {
  Trial trial;
  std::vector<Finding> findings;  // Those that the run before its fork did not have.
  std::string trouble;            // Why the plain scenario failed, or any run broke off.
};

struct SweepResult {
  struct Group {
    Finding finding;
    std::string reproduce;
    size_t runs;
  };

  std::vector<RunResult> runs;  // In the order of their trials.
  std::vector<Group> groups;
  Coverage coverage;
  bool cut_short = false;
};

int sweep_command(const SweepOptions& options);

// A run's result as one line, and back.
std::string encode(const RunResult& result);
RunResult decode_run_result(const std::string& line);

std::string sweep_json(const SweepResult& result);
std::string sweep_junit(const SweepResult& result);
std::string sweep_lcov(const SweepResult& result);
std::string sweep_summary(const SweepResult& result);

}  // namespace drydock
