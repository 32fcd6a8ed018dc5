#include "tools/drydock/build/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "kernel/module/module_file.h"
#include "soc/error.h"
#include "tools/drydock/build/compiler.h"
#include "tools/drydock/build/linker.h"
#include "tools/drydock/build/not_provided.h"
#include "tools/drydock/source_names.h"
#include "tools/drydock/status.h"
#include "tools/drydock/this_process.h"

namespace drydock {
namespace {

constexpr size_t kLongestName = 55;

struct Unit {
  Compilation compilation;
  CompileResult result;
};

struct Module {
  std::string name;
  std::vector<Unit> units;
};

std::vector<ModulePlan> make_plans(const BuildOptions& options) {
  std::vector<ModulePlan> plans;
  ModulePlan loose{options.name, {}};
  for (const fs::path& source : options.sources) {
    if (!fs::exists(source)) throw_file_error(source);
    if (fs::is_directory(source)) {
      std::ranges::move(plan_from_kbuild(source), std::back_inserter(plans));
    } else if (source.extension() == ".c") {
      if (loose.name.empty()) loose.name = source.stem();
      // The compiler notes its folder in the object, which is to be the same from anywhere.
      const fs::path path = fs::absolute(source).lexically_normal();
      loose.sources.push_back({path, path.parent_path(), {}});
    } else {
      throw InputError(source.string() + " is neither a C file nor a folder");
    }
  }
  if (!loose.sources.empty()) plans.push_back(loose);
  return plans;
}

Arguments flags_from(const BuildOptions& options) {
  Arguments flags;
  for (const fs::path& folder : options.include_folders)
    flags.push_back("-I" + fs::absolute(folder).string());
  for (const std::string& define : options.defines) flags.push_back("-D" + define);
  if (!options.linux_tree.empty())
    flags = flags + Arguments{"-idirafter", device_headers_of(options.linux_tree)};
  if (options.warnings_are_errors) flags.emplace_back("-Werror");
  return flags;
}

std::vector<Module> make_modules(const BuildOptions& options) {
  const Arguments common = flags_from(options);
  std::vector<Module> modules;
  std::set<std::string> taken;
  for (const ModulePlan& plan : make_plans(options)) {
    if (!taken.insert(with_underscores(plan.name)).second)
      throw InputError("two of the modules would both be named " + plan.name);
    if (plan.name.size() > kLongestName)
      throw InputError(
          fmt::format("the module name {} is longer than {} bytes", plan.name, kLongestName));
    Module& added = modules.emplace_back(Module{plan.name, {}});
    for (const SourceFile& source : plan.sources) {
      const Arguments names{"-DKBUILD_MODNAME=" + c_string(with_underscores(plan.name)),
                            "-DKBUILD_BASENAME=" + c_string(with_underscores(source.path.stem()))};
      added.units.push_back({{source.path, source.folder, names + source.flags + common}, {}});
    }
  }
  return modules;
}

// The largest files start first, so that no core is left with a big one at the end.
void compile_all(std::vector<Module>& modules, const BuildOptions& options) {
  std::vector<Unit*> units;
  for (Module& module : modules) {
    for (Unit& unit : module.units) units.push_back(&unit);
  }
  std::ranges::stable_sort(units, std::greater(), [](const Unit* unit) {
    return fs::file_size(unit->compilation.source);
  });
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = 0; (i = next++) < units.size();) {
      CompileResult& result = units[i]->result = compile(units[i]->compilation, options.checks);
      if (options.target_check && result.ok) check_for_target(units[i]->compilation, result);
    }
  };
  std::vector<std::future<void>> workers(usable_cores());
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
}

void report_compilation(const std::vector<Module>& modules) {
  NotProvided missing;
  bool ok = true;
  for (const Module& module : modules) {
    for (const Unit& unit : module.units) {
      const bool compiled = !unit.result.object.empty();
      fmt::print(
          stderr, "{}",
          compiled ? unit.result.messages : missing.sift(unit.compilation, unit.result.messages));
      ok = ok && unit.result.ok;
    }
  }
  fmt::print(stderr, "{}", missing.text());
  if (!ok) throw Failure("the build failed");
}

}  // namespace

std::vector<BuiltModule> build_modules(const BuildOptions& options) {
  std::vector<Module> modules = make_modules(options);
  if (!options.compile_commands.empty()) {
    std::vector<Compilation> all;
    for (const Module& module : modules)
      std::ranges::transform(module.units, std::back_inserter(all), &Unit::compilation);
    write_file(options.compile_commands, compile_commands_json(all));
  }
  compile_all(modules, options);
  report_compilation(modules);
  std::vector<BuiltModule> built;
  built.reserve(modules.size());
  for (const Module& module : modules) {
    Arguments objects;
    for (const Unit& unit : module.units) objects.push_back(unit.result.object);
    built.push_back({module.name, link_module(module.name, objects, options.checks)});
  }
  return built;
}

int build_command(BuildOptions options, const fs::path& output) {
  const bool names_file = !output.empty() && !fs::is_directory(output);
  if (names_file && output.extension() == ".ko") options.name = output.stem();
  if (names_file) refuse_source_name(output);
  check_outputs({output, options.compile_commands}, options.sources);
  const std::vector<BuiltModule> built = build_modules(options);
  if (names_file && built.size() > 1)
    throw InputError(fmt::format("this builds {} modules, so -o must be a folder", built.size()));

  std::vector<ModuleFile> files;
  files.reserve(built.size());
  for (const BuiltModule& module : built) files.emplace_back(module.path);
  report_foreign_imports(files);
  for (const BuiltModule& module : built)
    write_file(names_file ? output : output / (module.name + ".ko"), read_file(module.path));
  return kSuccess;
}

}  // namespace drydock
