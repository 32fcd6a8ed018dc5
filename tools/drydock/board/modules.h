// Which modules a board boots with, and in what order.
#pragma once

#include "kernel/module/module_file.h"
#include "tools/drydock/board/boot.h"

namespace drydock {

using Modules = std::vector<ModuleFile>;

// Builds those that are given as source. Needs no kernel.
Modules open_user_modules(const BoardOptions& options);

// These are for the first task, and throw a Failure if a module does not load.
void load_built_in_modules(const Modules& users, const BoardOptions& options);
// In the order given, except that a module waits for those whose exports it uses.
void load_user_modules(Modules waiting, const BoardOptions& options);

}  // namespace drydock
