#include "tools/drydock/sweep/forks.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/sweep/shared.h"
#include "tools/drydock/this_process.h"

namespace drydock {
namespace {

using namespace std::chrono_literals;
using HostClock = std::chrono::steady_clock;

}  // namespace

Forks::Forks(const SweepOptions& options)
    : options_(options),
      shared_(make_shared_with_children<Shared>()),
      results_(memfd_create("results", MFD_CLOEXEC)),
      terminal_(isatty(STDERR_FILENO) ? dup(STDERR_FILENO) : -1),
      jobs_(options.jobs ? options.jobs : usable_cores()) {
  fcntl(results_, F_SETFL, O_APPEND);
}

bool Forks::start(const Trial& trial) {
  // Every shard needs the plain run, to find the calls that can fail.
  if (trial.type == Trial::kPlain) {
    began_ = shown_ = HostClock::now();
  } else if (shared_.offered++ % options_.shards != options_.shard) {
    return false;
  } else if (interrupted || (options_.seconds && static_cast<uint64_t>((HostClock::now() - began_) /
                                                                       1s) >= options_.seconds)) {
    shared_.cut_short = true;
    return false;
  }
  // One more than the cores keeps them busy while this process forks.
  while (running_.size() > jobs_ || (jobs_ == 1 && !running_.empty())) wait_for_one();
  lift_spent_breakpoints();
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) hand_in({trial, {}, fmt::format("cannot fork: {}", std::strerror(errno))});
  if (child > 0) running_[child] = trial;
  if (child) return false;

  if (!trial_) {
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int each : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, each);
  }
  running_.clear();
  trial_ = trial;
  inherited_findings_ = trial.type == Trial::kPlain ? 0 : findings().size();
  return true;
}

void Forks::wait_for_one() {
  int status = 0;
  const auto ended = running_.extract(wait(&status));
  if (ended && status) {
    hand_in({ended.mapped(),
             {},
             WIFSIGNALED(status)
                 ? fmt::format("the simulator died: {}", strsignal(WTERMSIG(status)))
                 : "the simulator failed"});
  }
  show_progress();
}

void Forks::wait_for_all() {
  while (!running_.empty()) wait_for_one();
  if (!trial_ && terminal_ >= 0) dprintf(terminal_, "\r\033[K");
}

void Forks::show_progress() {
  if (terminal_ < 0 || HostClock::now() - shown_ < 200ms) return;
  shown_ = HostClock::now();
  dprintf(terminal_, "\r%lu runs", shared_.finished.load());
}

void Forks::hand_in(const RunResult& result) const {
  const std::string line = encode(result);
  if (write(results_, line.data(), line.size()) != static_cast<ssize_t>(line.size())) std::abort();
  ++shared_.finished;
}

void Forks::finish(const std::string& trouble) {
  hand_in({*trial_, {findings().begin() + inherited_findings_, findings().end()}, trouble});
  wait_for_all();
  _exit(0);
}

std::vector<RunResult> Forks::results() const {
  std::vector<RunResult> all;
  std::ifstream lines(fmt::format("/proc/self/fd/{}", results_));
  for (std::string line; std::getline(lines, line);) all.push_back(decode_run_result(line));
  std::ranges::stable_sort(all, {}, &RunResult::trial);
  return all;
}

}  // namespace drydock
