// Compiling one C file against the API headers.
#pragma once

#include "tools/drydock/build/cached_compiler.h"

namespace drydock {

struct Compilation {
  fs::path source;
  fs::path folder;
  Arguments flags;

  // The compiler and every flag, without the source.
  Arguments command() const;
  ProcessResult run(const Arguments& more) const;
};

// With `checks`, the code tests each of its loads and stores.
CompileResult compile(const Compilation& compilation, bool checks);

// Compiles for 32-bit ARM too, and adds to `result` what only that shows.
void check_for_target(const Compilation& compilation, CompileResult& result);

std::string compile_commands_json(const std::vector<Compilation>& compilations);

const fs::path& api_folder();
std::string c_string(const std::string& text);
// The kernel's spelling of a module's name.
std::string with_underscores(std::string name);
// Whether libgcc defines this.
bool is_compiler_helper(std::string_view symbol);

}  // namespace drydock
