#include <csignal>

#include "kernel/check/findings.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/status.h"
#include "tools/drydock/this_process.h"

int main(int argc, char** argv) {
  // With these ignored, a closed pipe and a full quota are errors that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  drydock::reproducing_command = drydock::shell_command({argv, argv + argc});
  const int status = drydock::run_command_line(argc, argv);
  // The kernel's tasks are still where they stopped, so nothing is to be torn down.
  std::_Exit(drydock::findings().empty() ? status : drydock::kFindings);
}
