#pragma once

#include "kernel/module/module_file.h"

namespace drydock::shell {

inline constexpr size_t kLargestModule = 64 << 20;

// Puts a module from the board in the host's cache: the dynamic linker needs a host file, and the
// checkers read source lines from it later. Throws an Error, which calls it `name`.
ModuleFile copy_out(const std::string& bytes, const std::string& name);

}  // namespace drydock::shell
