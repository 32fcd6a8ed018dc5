#pragma once

#include "tools/drydock/shell/command.h"

namespace drydock::shell {

// Turns the calling process into the ELF file or script `name`, which is looked for in the usual
// folders if it has no slash, and runs that to its end. Gives the exit status.
int run_file(const std::string& name, const Words& words);

}  // namespace drydock::shell
