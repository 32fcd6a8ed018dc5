// The processes of a sweep. Each run is a fork, from the last moment that it shares with others.
#pragma once

#include <atomic>
#include <chrono>

#include "tools/drydock/sweep/sweep.h"

namespace drydock {

class Forks {
 public:
  explicit Forks(const SweepOptions& options);

  // Waits for a free core and forks, unless the trial is another shard's or time is up.
  // True in the child, whose output goes nowhere.
  bool start(const Trial& trial);
  void wait_for_all();

  bool is_child() const { return trial_.has_value(); }
  // Hands in a child's findings.
  [[noreturn]] void finish(const std::string& trouble);

  // For the first process, once all the others have ended.
  std::vector<RunResult> results() const;
  bool cut_short() const { return shared_.cut_short; }

 private:
  struct Shared {
    std::atomic<uint64_t> offered;
    std::atomic<uint64_t> finished;
    std::atomic<bool> cut_short;
  };

  void wait_for_one();
  void hand_in(const RunResult& result) const;
  void show_progress();

  const SweepOptions& options_;
  Shared& shared_;
  int results_;
  int terminal_;  // -1 if progress is not to be shown.
  size_t jobs_;
  std::chrono::steady_clock::time_point began_;
  std::chrono::steady_clock::time_point shown_;
  std::map<int, Trial> running_;
  std::optional<Trial> trial_;
  size_t inherited_findings_ = 0;
};

}  // namespace drydock
