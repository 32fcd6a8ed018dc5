#pragma once

#include <csignal>

namespace drydock {

// The signal with which the user has asked the run to end, or SIGPIPE if an output has failed, or
// 0.
inline volatile std::sig_atomic_t interrupted = 0;

// From here on, Ctrl-C, SIGTERM and a hang-up only set `interrupted`, so that the outputs can be
// finished. A second one, half a second or more later, ends the program at once.
void catch_interrupts();

// For a console, where Ctrl-C ends only a command. True if it has come, and then it is forgotten.
bool take_ctrl_c();

// Names a file to remove if the program is ended at once. `name` must last until it is withdrawn.
void remove_if_killed(const char* name);
void keep_if_killed(const char* name);

}  // namespace drydock
