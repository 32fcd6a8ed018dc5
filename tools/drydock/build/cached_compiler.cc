#include "tools/drydock/build/cached_compiler.h"

#include <sys/stat.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>
#include <tuple>

#include "tools/drydock/build/cache.h"

namespace drydock {
namespace {

const std::string& compiler_version() {
  static const std::string version = run_process({"gcc", "--version"}).output;
  return version;
}

// By the clock that files are stamped with.
timespec file_time_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now;
}

// The preprocessor's output covers every header, however it was found.
struct Input {
  Input(const CachedCompiler& compiler, const fs::path& source, const fs::path& folder) {
    key.add(read_file(source));
    preprocessed = run_process(compiler.command + Arguments{"-E", source}, folder);
    key.add(compiler.command + compiler.output_flags);
    key.add(compiler_version());
    key.add(preprocessed.output);
  }

  // Its line markers, such as `# 1 "a.h"`, name each file that was read.
  bool may_have_changed(const fs::path& folder) const {
    std::set<std::string> names;
    std::istringstream lines(preprocessed.output);
    for (std::string line, name; std::getline(lines, line);) {
      if (!line.starts_with("# ")) continue;
      std::istringstream marker(line.substr(2));
      if (size_t number = 0; marker >> number >> std::quoted(name)) names.insert(name);
    }
    return std::ranges::any_of(names, [&](const std::string& name) {
      struct stat file{};
      return !stat((folder / name).c_str(), &file) &&
             std::tie(file.st_ctim.tv_sec, file.st_ctim.tv_nsec) >=
                 std::tie(read_at.tv_sec, read_at.tv_nsec);
    });
  }

  timespec read_at = file_time_now();
  ProcessResult preprocessed;
  Hash key;
};

}  // namespace

CompileResult CachedCompiler::compile(const fs::path& source, const fs::path& folder) const {
  const Input input(*this, source, folder);
  if (!input.preprocessed.ok()) return {false, {}, input.preprocessed.errors};
  const fs::path object = cache_entry(input.key, suffix);
  const fs::path messages = cache_entry(input.key, ".txt");
  if (use_cached(object) && use_cached(messages)) return {true, object, read_file(messages)};

  const ScratchFolder scratch;
  const ProcessResult compiled = run_process(
      command + output_flags + Arguments{"-o", scratch.path() / "object", source}, folder);
  if (!compiled.ok()) return {false, {}, compiled.errors};
  // A file that was saved meanwhile would be cached under its old contents.
  if (input.may_have_changed(folder) && Input(*this, source, folder).key.hex() != input.key.hex())
    return compile(source, folder);
  write_file(messages, compiled.errors);
  fs::rename(scratch.path() / "object", object);
  return {true, object, compiled.errors};
}

}  // namespace drydock
