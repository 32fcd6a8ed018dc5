// Turns a driver's source into modules.
#pragma once

#include "tools/drydock/build/plan.h"

namespace drydock {

struct BuildOptions {
  std::vector<fs::path> sources;  // C files, which make one module together, or Kbuild folders.
  std::string name;               // For the module of the C files. By default, the first one's.
  std::vector<fs::path> include_folders;
  std::vector<std::string> defines;
  fs::path linux_tree;
  fs::path compile_commands;
  bool checks = true;  // Without them a module is faster, and only a run with none will load it.
  bool target_check = false;
  bool warnings_are_errors = false;
};

struct BuiltModule {
  std::string name;
  fs::path path;  // In the cache.
};

// Prints the compiler's messages. Throws a Failure if the source does not build.
std::vector<BuiltModule> build_modules(const BuildOptions& options);

// `drydock build`. With no `output`, each module goes to the working folder.
int build_command(BuildOptions options, const fs::path& output);

}  // namespace drydock
