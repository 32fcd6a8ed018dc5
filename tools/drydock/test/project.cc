#include "tools/drydock/test/project.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "soc/error.h"
#include "tools/drydock/build/builder.h"
#include "tools/drydock/model/plug_in.h"

namespace drydock {
namespace {

// False if the file is of no kind that a test uses.
bool add_file(Project& project, const fs::path& file) {
  const fs::path kind = file.extension();
  std::vector<fs::path>* const list = kind == ".c" || kind == ".ko"        ? &project.board.modules
                                      : kind == ".dtso" || kind == ".dtbo" ? &project.board.overlays
                                      : kind == ".cc" || kind == ".so"     ? &project.board.models
                                      : kind == ".sh"                      ? &project.scripts
                                                                           : nullptr;
  if (list) list->push_back(file);
  return list;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  if (!fs::is_directory(folder)) return {};
  std::vector<fs::path> files(fs::directory_iterator(folder), {});
  // Editors keep their own files beside the user's.
  std::erase_if(files,
                [](const fs::path& each) { return each.filename().string().starts_with('.'); });
  std::ranges::sort(files);
  return files;
}

Project from_folder(const fs::path& folder, const BoardOptions& common) {
  Project project{fs::canonical(folder).filename(), common};
  const bool has_kbuild = fs::exists(folder / "Kbuild") || fs::exists(folder / "Makefile");
  if (has_kbuild) project.board.modules.push_back(folder);
  for (const fs::path& place : {folder, folder / "tests"}) {
    for (const fs::path& file : files_in(place)) {
      // A script at the top of a driver's folder is for the host.
      const bool is_source = file.extension() == ".c";
      const bool is_for_host = file.extension() == ".sh" && has_kbuild && place == folder;
      if (!(is_source && has_kbuild) && !is_for_host && file.extension() != ".ko" &&
          file.extension() != ".so")
        add_file(project, file);
    }
  }
  return project;
}

void build(Project& project) {
  BoardOptions& board = project.board;
  for (fs::path& model : board.models) {
    if (model.extension() != ".so") model = build_model(model);
  }
  project.module_sources = std::exchange(board.modules, {});
  for (const fs::path& source : project.module_sources) {
    if (source.extension() == ".ko") {
      board.modules.push_back(source);
      continue;
    }
    for (const BuiltModule& built : build_modules(
             {.sources = {source}, .linux_tree = board.linux_tree, .checks = board.checks}))
      board.modules.push_back(built.path);
  }
}

}  // namespace

std::vector<Project> prepare_projects(const std::vector<fs::path>& paths,
                                      const BoardOptions& common) {
  std::vector<Project> projects;
  std::optional<Project> loose;
  for (const fs::path& path : paths) {
    if (fs::is_directory(path)) {
      projects.push_back(from_folder(path, common));
      continue;
    }
    if (!fs::exists(path)) throw InputError(path.string() + ": No such file or directory");
    if (!loose) loose = {"other", common};
    if (!add_file(*loose, path))
      throw InputError(path.string() +
                       " is not a folder, a module (.c, .ko), a script (.sh), an overlay (.dtso, "
                       ".dtbo) or a model (.cc, .so)");
  }
  if (loose) projects.push_back(*loose);
  std::ranges::for_each(projects, build);
  return projects;
}

}  // namespace drydock
