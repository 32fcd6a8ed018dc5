// The names of the files that a project's author writes.
#pragma once

#include <set>

#include "soc/error.h"
#include "tools/drydock/host/files.h"

namespace drydock {

inline bool is_source_name(const fs::path& path) {
  static const std::set<fs::path> kKinds{".c",        ".h",   ".cc",   ".sh",
                                         ".expected", ".dts", ".dtsi", ".dtso"};
  return path.filename() == "Kbuild" || path.filename() == "Makefile" ||
         kKinds.contains(path.extension());
}

// "--junit *.sh" would overwrite a script, and nothing else shows that it was meant as an input.
inline void refuse_source_name(const fs::path& output) {
  if (is_source_name(output))
    throw InputError(output.string() + " is a name for source, so it is not written");
}

}  // namespace drydock
