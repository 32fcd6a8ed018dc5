// GNU make reads the user's file, as it does in Linux's own build, and prints what it found.
#include <fmt/core.h>

#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "soc/error.h"
#include "tools/drydock/build/plan.h"
#include "tools/drydock/host/text.h"

namespace drydock {
namespace {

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

bool is_there(const fs::path& path) {
  std::error_code name_is_too_long;
  return fs::exists(path, name_is_too_long);
}

class Kbuild {
 public:
  Kbuild(const fs::path& folder, const Evaluator& evaluate)
      : folder_(folder), file_(folder / "Kbuild"), evaluate_(evaluate) {
    if (!is_there(file_)) file_ = folder / "Makefile";
    if (!is_there(file_))
      throw InputError(folder.string() +
                       " has no Kbuild file or Makefile; name its C files instead");
    constexpr std::string_view kMark = "drydock-variable ";
    for (const std::string& line : split(evaluate(file_), "\n")) {
      const size_t equals = line.find('=');
      if (line.starts_with(kMark))
        variables_[line.substr(kMark.size(), equals - kMark.size())] = line.substr(equals + 1);
    }
  }

  void add_modules(std::vector<ModulePlan>& plans, const Arguments& inherited,
                   std::set<fs::path>& visited) {
    const bool is_top = visited.empty();
    if (!visited.insert(fs::canonical(folder_)).second)
      throw InputError(file_.string() + ": obj-m leads to this folder twice");
    const Arguments shared = inherited + flags("subdir-ccflags-y");
    for (const std::string& entry : names(variables_["obj-m"])) {
      if (entry.ends_with('/')) {
        Kbuild((folder_ / entry).lexically_normal(), evaluate_).add_modules(plans, shared, visited);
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
    if (plans.empty() && is_top)
      throw InputError(file_.string() +
                       " names no module: it needs a line such as 'obj-m := NAME.o'");
  }

 private:
  // Naming an object twice builds it once.
  static Arguments names(const std::string& list) {
    Arguments unique;
    std::set<std::string> seen;
    for (const std::string& name : split(list, " \t")) {
      if (seen.insert(name).second) unique.push_back(name);
    }
    return unique;
  }

  fs::path source_of(const std::string& object) const {
    fs::path source = (folder_ / object).replace_extension(".c").lexically_normal();
    if (!object.ends_with(".o") || !is_there(source)) {
      throw InputError(
          fmt::format("{} names {}, but there is no {}", file_.string(), object, source.string()));
    }
    return source;
  }

  // Flags are written for a shell, and only its quoting is followed. wordexp() would also expand
  // patterns, variables and arithmetic.
  Arguments flags(const std::string& variable) {
    const std::string& text = variables_[variable];
    Arguments words;
    char quote = 0;
    bool in_word = false;
    for (size_t at = 0; at < text.size(); ++at) {
      const char letter = text[at];
      const bool is_gap = !quote && (letter == ' ' || letter == '\t');
      if (!std::exchange(in_word, !is_gap) && in_word) words.emplace_back();
      if (quote ? letter == quote : letter == '\'' || letter == '"') {
        quote = quote ? 0 : letter;
      } else if (letter == '\\' && quote != '\'' && at + 1 < text.size() &&
                 (!quote || std::strchr("\"\\$`", text[at + 1]))) {
        words.back() += text[++at];
      } else if (!is_gap) {
        words.back() += letter;
      }
    }
    if (quote)
      throw InputError(fmt::format("{}: cannot read the quoting of {}", file_.string(), variable));
    return words;
  }

  fs::path folder_;
  fs::path file_;
  const Evaluator& evaluate_;
  std::map<std::string, std::string> variables_;
};

}  // namespace

std::string evaluate_with_make(const fs::path& file) {
  const ScratchFolder scratch;
  const std::string copy = scratch.path() / file.filename();
  write_file(copy, read_text(file) + "\n" + std::string(kReport));
  ProcessResult result =
      run_process(Arguments{"make", "-rRs", "-f", copy, "drydock-nothing"} + configuration(),
                  file.parent_path());
  if (result.ok()) return result.output;
  if (const size_t at = result.errors.find(copy); at != std::string::npos)
    result.errors.replace(at, copy.size(), file);
  throw InputError(result.errors.substr(0, result.errors.find_last_not_of('\n') + 1));
}

std::vector<ModulePlan> plan_from_kbuild(const fs::path& folder, const Evaluator& evaluate) {
  std::vector<ModulePlan> plans;
  std::set<fs::path> visited;
  Kbuild(fs::absolute(folder).lexically_normal(), evaluate).add_modules(plans, {}, visited);
  return plans;
}

}  // namespace drydock
