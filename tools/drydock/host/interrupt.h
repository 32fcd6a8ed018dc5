#pragma once

#include <csignal>

namespace drydock {

// The signal with which the user has asked the run to end, or 0.
inline volatile std::sig_atomic_t interrupted = 0;

// From here on, the first Ctrl-C only sets `interrupted`, so that the outputs can be finished.
inline void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { interrupted = signal; };
  action.sa_flags = SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

}  // namespace drydock
