#include "tools/drydock/build/linker.h"

#include <fmt/core.h>

#include <set>

#include "kernel/module/module_file.h"
#include "tools/drydock/build/cache.h"
#include "tools/drydock/build/compiler.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

// What a module's objects define, import, export and match.
struct Contents {
  std::set<std::string> imports;
  std::vector<std::string> exports;
  std::vector<std::string> compatibles;

  explicit Contents(const Arguments& objects) {
    std::set<std::string> defined{"__this_module", "_GLOBAL_OFFSET_TABLE_"};
    for (const std::string& path : objects) {
      const ModuleFile object(path);
      for (const ModuleFile::Symbol& symbol : object.symbols())
        (symbol.defined ? defined : imports).insert(symbol.name);
      exports = exports + object.all_info("export");
      compatibles = compatibles + object.device_tree_matches();
    }
    std::erase_if(imports, [&](const std::string& name) {
      return defined.contains(name) || kernel_exports(name) || name.starts_with("__asan_") ||
             name.starts_with("__start_") || name.starts_with("__stop_");
    });
  }
};

// Only the exports and the description are visible, and all under names that nothing else uses.
Arguments link_flags(const Contents& contents, const fs::path& script) {
  write_file(script,
             fmt::format("{{ global: __this_module; {}*; local: *; }};", kModuleSymbolPrefix));
  Arguments flags{
      "-shared", "-nostdlib", "-Wl,-Bsymbolic", "-Xlinker", "--version-script=" + script.string(),
      "-lgcc"};
  for (const std::string& name : contents.imports) {
    if (!is_compiler_helper(name)) flags.push_back("-Wl,--wrap=" + name);
  }
  for (const std::string& name : contents.exports)
    flags.push_back(fmt::format("-Wl,--defsym={}{}={}", kModuleSymbolPrefix, name, name));
  return flags;
}

}  // namespace

fs::path link_module(const std::string& name, const Arguments& objects, bool has_checks) {
  Hash key;
  key.add({name, kHeadersVersion, read_file(api_folder() / "drydock/this_module.c")});
  key.add(objects);
  // Which names come from other modules depends on what this kernel exports.
  const Contents contents(objects);
  key.add(Arguments(contents.imports.begin(), contents.imports.end()));
  fs::path linked = cache_entry(key, ".ko");
  if (use_cached(linked)) return linked;
  const ScratchFolder scratch;
  std::string description = fmt::format(
      "#define KBUILD_MODNAME {}\n#define VERMAGIC_STRING {}\n#include "
      "<drydock/this_module.c>\nMODULE_INFO(headers, {});\n",
      c_string(with_underscores(name)), c_string(kHeadersVersion), c_string(api_folder()));
  if (!has_checks) description += "MODULE_INFO(checks, \"off\");\n";
  for (const std::string& compatible : contents.compatibles)
    description += fmt::format("MODULE_INFO(compatible, {});\n", c_string(compatible));
  write_file(scratch.path() / "description.c", description);
  const ProcessResult result = run_process(
      Compilation{}.command() +
          Arguments{"-g0", "-foptimize-sibling-calls", "description.c", "-o", "module.ko"} +
          objects + link_flags(contents, scratch.path() / "exports"),
      scratch.path());
  fmt::print(stderr, "{}", result.errors);
  if (!result.ok()) throw Failure("the build failed");
  fs::rename(scratch.path() / "module.ko", linked);
  prune_cache();
  return linked;
}

}  // namespace drydock
