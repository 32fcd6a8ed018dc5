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

// A recipe is expanded only when all the files have been read.
constexpr const char* kReport = R"(
drydock-wanted := obj-m %-y %-m %-objs CFLAGS_% EXTRA_CFLAGS
.PHONY: drydock-report
drydock-report: ; @:$(foreach v,$(filter $(drydock-wanted),$(.VARIABLES)),$(info drydock-variable $(v)=$($(v))))
)";

// Linux gives a Kbuild file its configuration as make variables.
Arguments configuration() {
  Arguments settings{"KERNELRELEASE=6.12.0", "VERSION=6", "PATCHLEVEL=12", "ARCH=arm"};
  for (const std::string& line :
       split(read_text(data_folder() / "include/drydock/config.h"), "\n")) {
    const std::vector<std::string> words = split(line, " \t");
    if (words.size() == 3 && words[0] == "#define")
      settings.push_back(words[1] + "=" + (words[2] == "1" ? "y" : words[2]));
  }
  return settings;
}

// All paths are relative to the top folder, since make cannot take one that has a space.
std::string evaluate_with_make(const fs::path& top, const fs::path& file) {
  const std::string folder = file.has_parent_path() ? file.parent_path() : ".";
  const Arguments places{"src=" + folder,   "obj=" + folder, "M=.",
                         "KBUILD_EXTMOD=.", "PWD=.",         "CURDIR=."};
  // Without --old-file, make would run any rule that remakes the file itself.
  const Arguments command{"make",   "-rRs",  "--file",        file, "--old-file", file,
                          "--eval", kReport, "drydock-report"};
  ProcessResult result = run_process(command + places + configuration(), top);
  if (result.ok()) return result.output;
  if (result.errors.starts_with(file.string() + ":")) result.errors.insert(0, top / "");
  throw InputError(result.errors.substr(0, result.errors.find_last_not_of('\n') + 1));
}

bool is_there(const fs::path& path) {
  std::error_code name_is_too_long;
  return fs::exists(path, name_is_too_long);
}

class Kbuild {
 public:
  Kbuild(const fs::path& top, const fs::path& folder, const Evaluator& evaluate)
      : top_(top), folder_(folder), file_(folder / "Kbuild"), evaluate_(evaluate) {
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
        Kbuild(top_, (folder_ / entry).lexically_normal(), evaluate_)
            .add_modules(plans, shared, visited);
        continue;
      }
      const std::string stem = fs::path(entry).replace_extension();
      Arguments objects = names(variables_[stem + "-objs"] + " " + variables_[stem + "-y"] + " " +
                                variables_[stem + "-m"]);
      if (objects.empty()) objects = {entry};
      ModulePlan& plan = plans.emplace_back(ModulePlan{fs::path(stem).filename(), {}});
      for (const std::string& object : objects) {
        plan.sources.push_back(
            {source_of(object), top_,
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

  fs::path top_;
  fs::path folder_;
  fs::path file_;
  const Evaluator& evaluate_;
  std::map<std::string, std::string> variables_;
};

}  // namespace

std::vector<ModulePlan> plan_from_kbuild(const fs::path& folder, const Evaluator& evaluate) {
  std::vector<ModulePlan> plans;
  std::set<fs::path> visited;
  const fs::path top = fs::absolute(folder).lexically_normal();
  Kbuild(top, top, evaluate).add_modules(plans, {}, visited);
  return plans;
}

std::vector<ModulePlan> plan_from_kbuild(const fs::path& folder) {
  const fs::path top = fs::absolute(folder).lexically_normal();
  return plan_from_kbuild(top, [&](const fs::path& file) {
    return evaluate_with_make(top, file.lexically_relative(top));
  });
}

}  // namespace drydock
