#include "tools/drydock/model/plug_in.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "kernel/module/module_file.h"
#include "soc/error.h"
#include "tools/drydock/build/cache.h"
#include "tools/drydock/build/cached_compiler.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

fs::path sdk_folder() { return data_folder() / "sdk"; }

// Models inline the SDK's classes, so a plug-in is marked with a symbol that names its headers.
std::string version_symbol() {
  std::vector<fs::path> files(fs::directory_iterator(sdk_folder() / "soc"), {});
  std::ranges::sort(files);
  Hash headers;
  for (const fs::path& file : files) {
    if (file.extension() == ".h") headers.add(read_file(file));
  }
  return "drydock_sdk_" + headers.hex();
}

}  // namespace

fs::path build_model(const fs::path& source) {
  if (!fs::exists(source)) throw_file_error(source);
  const CachedCompiler compiler{{"g++", "-std=c++20", "-O1", "-g1", "-Wall", "-fPIC",
                                 "-fno-omit-frame-pointer", "-I", sdk_folder(), "-x", "c++"},
                                {"-shared", "-Wl,--defsym=" + version_symbol() + "=0"},
                                ".so"};
  const fs::path path = fs::absolute(source).lexically_normal();
  const CompileResult result = compiler.compile(path, path.parent_path());
  fmt::print(stderr, "{}", result.messages);
  if (!result.ok) throw Failure("the model did not build");
  return result.object;
}

int build_model_command(const fs::path& source, const fs::path& output) {
  const bool names_file = !output.empty() && !fs::is_directory(output);
  if (names_file && output.extension() != ".so")
    throw InputError(output.string() + ": the name of a model's plug-in ends in .so");
  write_file(names_file ? output : output / source.filename().replace_extension(".so"),
             read_file(build_model(source)));
  return kSuccess;
}

void load_model(const fs::path& path) {
  const fs::path plug_in = path.extension() == ".so" ? path : build_model(path);
  if (!std::ranges::count(ModuleFile(plug_in).symbols(), version_symbol(),
                          &ModuleFile::Symbol::name))
    throw InputError(path.string() +
                     " is not a model for this version of drydock; build it again with `drydock "
                     "build`, or give its source");
  if (!dlopen(fs::absolute(plug_in).c_str(), RTLD_NOW))
    throw InputError(fmt::format("model {}: {}", path.string(), dlerror()));
}

}  // namespace drydock
