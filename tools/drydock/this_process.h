// How this process was started, for the commands that run the program again or say how to.
#pragma once

#include "tools/drydock/host/files.h"
#include "tools/drydock/host/process.h"

namespace drydock {

fs::path own_program();
// The first is the name that the program was called by.
Arguments own_arguments();
size_t usable_cores();

// A command line that a POSIX shell splits into exactly these words.
std::string shell_command(const Arguments& words);

}  // namespace drydock
