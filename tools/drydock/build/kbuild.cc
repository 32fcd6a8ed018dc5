// GNU make reads the user's file, as it does in Linux's own build, and prints what it found.
#include <fmt/core.h>
#include <wordexp.h>

#include <algorithm>
#include <map>

#include "soc/error.h"
#include "tools/drydock/build/plan.h"
#include "tools/drydock/host/text.h"

namespace drydock {
namespace {

constexpr int kDeepestFolders = 16;

constexpr std::string_view kReport = R"(
drydock-wanted := obj-m %-y %-m %-objs CFLAGS_% EXTRA_CFLAGS
$(foreach v,$(filter $(drydock-wanted),$(.VARIABLES)),$(info drydock-variable $(v)=$($(v))))
.PHONY: drydock-nothing
drydock-nothing: ; @:
)";

// Linux gives a Kbuild file its configuration as make variables.
Arguments configuration() {
  Arguments settings{
      "KERNELRELEASE=6.12.0", "VERSION=6", "PATCHLEVEL=12", "ARCH=arm", "src=.", "obj=.", "M=.",
      "KBUILD_EXTMOD=."};
  for (const std::string& line :
       split(read_text(data_folder() / "include/drydock/config.h"), "\n")) {
    const std::vector<std::string> words = split(line, " \t");
    if (words.size() == 3 && words[0] == "#define")
      settings.push_back(words[1] + "=" + (words[2] == "1" ? "y" : words[2]));
  }
  return settings;
}

class Kbuild {
 public:
  explicit Kbuild(const fs::path& folder) : folder_(folder), file_(folder / "Kbuild") {
    if (!fs::exists(file_)) file_ = folder / "Makefile";
    if (!fs::exists(file_))
      throw InputError(folder.string() +
                       " has no Kbuild file or Makefile; name its C files instead");
    const ScratchFolder scratch;
    const std::string copy = scratch.path() / file_.filename();
    write_file(copy, read_text(file_) + "\n" + std::string(kReport));
    ProcessResult result = run_process(
        Arguments{"make", "-rRs", "-f", copy, "drydock-nothing"} + configuration(), folder);
    if (!result.ok()) {
      if (const size_t at = result.errors.find(copy); at != std::string::npos)
        result.errors.replace(at, copy.size(), file_);
      throw InputError(result.errors.substr(0, result.errors.find_last_not_of('\n') + 1));
    }
    constexpr std::string_view kMark = "drydock-variable ";
    for (const std::string& line : split(result.output, "\n")) {
      const size_t equals = line.find('=');
      if (line.starts_with(kMark))
        variables_[line.substr(kMark.size(), equals - kMark.size())] = line.substr(equals + 1);
    }
  }

  void add_modules(std::vector<ModulePlan>& plans, const Arguments& inherited, int depth) {
    if (depth > kDeepestFolders)
      throw InputError(file_.string() + ": obj-m leads more than 16 folders deep");
    const Arguments shared = inherited + flags("subdir-ccflags-y");
    for (const std::string& entry : names(variables_["obj-m"])) {
      if (entry.ends_with('/')) {
        Kbuild((folder_ / entry).lexically_normal()).add_modules(plans, shared, depth + 1);
        continue;
      }
      const std::string stem = fs::path(entry).replace_extension();
      Arguments objects = names(variables_[stem + "-objs"] + " " + variables_[stem + "-y"] + " " +
                                variables_[stem + "-m"]);
      if (objects.empty()) objects = {entry};
      ModulePlan& plan = plans.emplace_back(ModulePlan{fs::path(stem).filename(), {}});
      for (const std::string& object : objects) {
        plan.sources.push_back(
            {source_of(object), folder_,
             shared + flags("EXTRA_CFLAGS") + flags("ccflags-y") + flags("CFLAGS_" + object)});
      }
    }
    if (plans.empty() && depth == 0)
      throw InputError(file_.string() +
                       " names no module: it needs a line such as 'obj-m := NAME.o'");
  }

 private:
  // Naming an object twice builds it once.
  static Arguments names(const std::string& list) {
    Arguments unique;
    for (const std::string& name : split(list, " \t")) {
      if (!std::ranges::count(unique, name)) unique.push_back(name);
    }
    return unique;
  }

  fs::path source_of(const std::string& object) const {
    fs::path source = (folder_ / object).replace_extension(".c").lexically_normal();
    if (!object.ends_with(".o") || !fs::exists(source)) {
      throw InputError(
          fmt::format("{} names {}, but there is no {}", file_.string(), object, source.string()));
    }
    return source;
  }

  // Flags are written for a shell, with its quoting. No command in them is run.
  Arguments flags(const std::string& variable) {
    wordexp_t words{};
    if (wordexp(variables_[variable].c_str(), &words, WRDE_NOCMD)) {
      throw InputError(fmt::format("{}: cannot read the quoting of {}", file_.string(), variable));
    }
    Arguments found(words.we_wordv, words.we_wordv + words.we_wordc);
    wordfree(&words);
    return found;
  }

  fs::path folder_;
  fs::path file_;
  std::map<std::string, std::string> variables_;
};

}  // namespace

std::vector<ModulePlan> plan_from_kbuild(const fs::path& folder) {
  std::vector<ModulePlan> plans;
  Kbuild(fs::absolute(folder).lexically_normal()).add_modules(plans, {}, 0);
  return plans;
}

}  // namespace drydock
