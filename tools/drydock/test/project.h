// What the paths given to `drydock test` hold.
#pragma once

#include "tools/drydock/board/boot.h"

namespace drydock {

// Tests that share a board.
struct Project {
  std::string name;
  BoardOptions board;  // All that it names has been built.
  std::vector<fs::path> module_sources;
  std::vector<fs::path> scripts;
};

// Each folder is a project, and all the single files together are one. Each also gets `common`.
// Throws an InputError or a Failure.
std::vector<Project> prepare_projects(const std::vector<fs::path>& paths,
                                      const BoardOptions& common);

}  // namespace drydock
