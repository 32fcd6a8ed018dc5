// Runs GCC on one file, unless the cache has what that would give.
#pragma once

#include "tools/drydock/host/files.h"
#include "tools/drydock/host/process.h"

namespace drydock {

struct CompileResult {
  bool ok = false;
  fs::path object;  // In the cache. Empty if it did not compile.
  std::string messages;
};

struct CachedCompiler {
  Arguments command;       // The compiler, and every flag that can bear on preprocessing.
  Arguments output_flags;  // Such as -c.
  std::string suffix;      // Of what it makes.

  // `source` is absolute, and the compiler runs in `folder`. Safe to call from several threads.
  CompileResult compile(const fs::path& source, const fs::path& folder) const;
};

}  // namespace drydock
