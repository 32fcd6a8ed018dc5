#include "tools/drydock/host/interrupt.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>

namespace drydock {
namespace {

using Clock = std::chrono::steady_clock;

// One request can come as several signals: timeout(1) sends one to the process and one to its
// group.
constexpr std::chrono::milliseconds kOneRequest{500};

std::atomic<Clock::time_point> first_came;
// More than any command has outputs. A handler can walk it at any moment.
std::array<std::atomic<const char*>, 16> unfinished;

void on_signal(int signal) {
  if (!interrupted || interrupted == SIGPIPE) {
    interrupted = signal;
    first_came = Clock::now();
  } else if (Clock::now() - first_came.load() >= kOneRequest) {
    for (const char* name : unfinished) {
      if (name) unlink(name);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

void replace_unfinished(const char* old_name, const char* name) {
  auto* slot = std::find(unfinished.begin(), unfinished.end(), old_name);
  if (slot != unfinished.end()) *slot = name;
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  sigfillset(&action.sa_mask);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // Not nohup's.
}

bool take_ctrl_c() {
  if (interrupted != SIGINT) return false;
  interrupted = 0;
  return true;
}

void remove_if_killed(const char* name) { replace_unfinished(nullptr, name); }
void keep_if_killed(const char* name) { replace_unfinished(name, nullptr); }

}  // namespace drydock
