#include "tools/drydock/board/modules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "kernel/check/findings.h"
#include "kernel/model/model.h"
#include "kernel/module/loader.h"
#include "linux/of.h"
#include "soc/error.h"
#include "tools/drydock/build/builder.h"
#include "tools/drydock/build/compiler.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

fs::path built_in_folder() { return data_folder() / (checks_on ? "modules" : "unchecked-modules"); }

Modules open_built_in_modules() {
  std::vector<fs::path> paths(fs::directory_iterator(built_in_folder()), {});
  std::ranges::sort(paths);
  Modules opened;
  for (const fs::path& path : paths) opened.emplace_back(path).check_loadable();
  return opened;
}

bool serves(const ModuleFile& module, const device_node* node) {
  return std::ranges::any_of(module.all_info("compatible"), [node](const std::string& each) {
    return of_device_is_compatible(node, each.c_str());
  });
}

// A built-in driver is wanted if the board has a device for it that none of the user's will take.
bool is_wanted(const ModuleFile& built_in, const Modules& users) {
  if (std::ranges::any_of(users, [&](const ModuleFile& user) {
        return user.info("name") == built_in.info("name");
      }))
    return false;
  for (const std::string& compatible : built_in.all_info("compatible")) {
    for (device_node* node = nullptr;
         (node = of_find_compatible_node(node, nullptr, compatible.c_str()));) {
      if (!of_device_is_available(node) ||
          std::ranges::any_of(users, [node](const ModuleFile& user) { return serves(user, node); }))
        continue;
      of_node_put(node);
      return true;
    }
  }
  return false;
}

std::vector<std::string> parameters_for(const std::string& name, const BoardOptions& options) {
  std::vector<std::string> found;
  for (const std::string& setting : options.parameters) {
    if (with_underscores(setting.substr(0, setting.find('.'))) == name)
      found.push_back(setting.substr(setting.find('.') + 1));
  }
  return found;
}

void load(ModuleFile file, const BoardOptions& options) {
  const std::string name = file.info("name");
  if (const int error = load_module(std::move(file), parameters_for(name, options))) {
    throw Failure(fmt::format(
        "module {} did not load: {}", name,
        error == -EEXIST ? "there is one of that name already" : std::strerror(-error)));
  }
}

bool imports_from(const ModuleFile& user, const ModuleFile& other) {
  const std::vector<std::string> exports = other.all_info("export");
  return &user != &other &&
         std::ranges::any_of(user.symbols(), [&](const ModuleFile::Symbol& symbol) {
           return !symbol.defined && std::ranges::count(exports, symbol.plain_name());
         });
}

bool is_built_in(const module* owner) {
  const LoadedModule* loaded = owner ? find_module(owner->name) : nullptr;
  return loaded && fs::path(loaded->file.path()).parent_path() == built_in_folder();
}

void check_parameters(const BoardOptions& options) {
  for (const std::string& setting : options.parameters) {
    if (setting.find('.') == std::string::npos ||
        !find_module(setting.substr(0, setting.find('.')))) {
      throw InputError(fmt::format(
          "--param {}: expected MODULE.NAME=VALUE, for a module that is loaded", setting));
    }
  }
}

}  // namespace

Modules open_user_modules(const BoardOptions& options) {
  Modules opened;
  for (const fs::path& path : options.modules) {
    if (path.extension() == ".c" || fs::is_directory(path)) {
      for (const BuiltModule& built : build_modules(
               {.sources = {path}, .linux_tree = options.linux_tree, .checks = options.checks}))
        opened.emplace_back(built.path);
    } else {
      opened.emplace_back(path).check_loadable();
    }
  }
  return opened;
}

void load_built_in_modules(const Modules& users, const BoardOptions& options) {
  for (ModuleFile& built_in : open_built_in_modules()) {
    if (is_wanted(built_in, users)) load(std::move(built_in), options);
  }
}

void load_user_modules(Modules waiting, const BoardOptions& options) {
  while (!waiting.empty()) {
    auto next = std::ranges::find_if(waiting, [&](const ModuleFile& each) {
      return std::ranges::none_of(
          waiting, [&](const ModuleFile& other) { return imports_from(each, other); });
    });
    if (next == waiting.end()) next = waiting.begin();
    const std::string name = next->info("name");
    load(std::move(*next), options);
    waiting.erase(next);
    // A driver with no MODULE_DEVICE_TABLE could not claim its devices beforehand.
    take_over_devices(find_module(name)->self, is_built_in);
  }
  check_parameters(options);
}

}  // namespace drydock
