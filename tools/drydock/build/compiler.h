// Compiling one C file against the API headers.
#pragma once

#include "tools/drydock/host/files.h"
#include "tools/drydock/host/process.h"

namespace drydock {

struct Compilation {
  fs::path source;
  fs::path folder;
  Arguments flags;

  // The compiler and every flag, without the source.
  Arguments command() const;
  ProcessResult run(const Arguments& more) const;
};

struct CompileResult {
  bool ok = false;
  fs::path object;  // In the cache. Empty if it did not compile.
  std::string messages;
};

CompileResult compile(const Compilation& compilation);

// Compiles for 32-bit ARM too, and adds to `result` what only that shows.
void check_for_target(const Compilation& compilation, CompileResult& result);

std::string compile_commands_json(const std::vector<Compilation>& compilations);

const fs::path& api_folder();
std::string c_string(const std::string& text);
// Whether libgcc defines this.
bool is_compiler_helper(std::string_view symbol);

}  // namespace drydock
