// What a build is to do: which C files make which modules, with which flags.
#pragma once

#include <functional>

#include "tools/drydock/host/files.h"
#include "tools/drydock/host/process.h"

namespace drydock {

struct SourceFile {
  fs::path path;    // Absolute.
  fs::path folder;  // Where the compiler runs, since flags may hold relative paths.
  Arguments flags;
};

struct ModulePlan {
  std::string name;  // As in NAME.ko.
  std::vector<SourceFile> sources;
};

// The modules of a folder's Kbuild file or, if it has none, its Makefile.
std::vector<ModulePlan> plan_from_kbuild(const fs::path& folder);

// The same, with something else to say what GNU make would of each file's variables.
using Evaluator = std::function<std::string(const fs::path&)>;
std::vector<ModulePlan> plan_from_kbuild(const fs::path& folder, const Evaluator& evaluate);

// A folder from which the compiler can reach a Linux tree's device-specific headers, and no others.
fs::path device_headers_of(const fs::path& tree);

}  // namespace drydock
