#pragma once

#include <functional>

namespace drydock {

struct Supervision {
  bool interactive;  // Ctrl-C then ends the shell's children, and not the shell.
  bool may_wait_for_ever;
};

// Runs `shell` as a process, and waits for it while watching for Ctrl-C and for a script that can
// never go on. Then ends every other process and syncs. Gives the shell's exit status.
int supervise(const Supervision& how, const std::function<int()>& shell);

}  // namespace drydock
