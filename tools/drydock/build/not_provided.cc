#include "tools/drydock/build/not_provided.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <regex>
#include <utility>

#include "kernel/module/module_file.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

constexpr int kMostMissingHeaders = 200;

// The list has headers, functions, macros, "struct NAME" and "struct NAME.member", one a line.
bool linux_has(const std::string& name) {
  static const std::string names = [] {
    const fs::path path = data_folder() / "linux-names.txt.gz";
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) throw_file_error(path);
    std::string all = "\n";
    std::array<char, BUFSIZ> block{};
    for (int size = 0; (size = gzread(file.get(), block.data(), block.size())) > 0;)
      all.append(block.data(), size);
    return all;
  }();
  return names.find("\n" + name + "\n") != std::string::npos;
}

// All of our headers after preprocessing, with their macros' definitions kept.
std::string expand_our_headers() {
  std::set<std::string> includes;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(api_folder())) {
    if (entry.path().extension() == ".h")
      includes.insert(
          fmt::format("#include <{}>\n", entry.path().lexically_relative(api_folder()).string()));
  }
  const ScratchFolder scratch;
  write_file(scratch.path() / "all.c",
             std::accumulate(includes.begin(), includes.end(), std::string()));
  return Compilation{scratch.path() / "all.c"}.run({"-E", "-dD"}).output;
}

// The header of ours that declares or defines a name, or "".
std::string our_header_for(const std::string& name) {
  static const std::string text = expand_our_headers();
  const std::string wanted = name.find(' ') == std::string::npos ? name : name + " {";
  const auto is_word = [](char character) {
    return character == '_' || std::isalnum(static_cast<unsigned char>(character));
  };
  for (size_t at = 1; (at = text.find(wanted, at)) != std::string::npos; ++at) {
    if (is_word(text[at - 1]) || is_word(text[at + name.size()])) continue;
    const std::string marker = "\"" + api_folder().string() + "/";
    const size_t start = text.rfind(marker, at);
    if (start == std::string::npos) continue;
    return text.substr(start + marker.size(), text.find('"', start + 1) - start - marker.size());
  }
  return "";
}

// One error or warning, with the excerpt and notes that follow it.
struct Diagnostic {
  std::string place;  // file:line
  bool is_error = false;
  std::string summary;
  std::string text;
};

std::vector<Diagnostic> parse(const std::string& messages) {
  static const std::regex kStart(R"(^(.+?:\d+):\d+: (fatal error|error|warning): (.*))");
  constexpr size_t kLongestLine = 4096;  // std::regex recurses once a character.
  std::vector<Diagnostic> found;
  std::string lead_in;
  for (const std::string& line : split(messages, "\n")) {
    std::smatch match;
    const bool is_detail = line.starts_with(' ') || line.find(": note: ") != std::string::npos;
    if (!is_detail && line.size() < kLongestLine && std::regex_search(line, match, kStart)) {
      found.push_back({match[1], match[2] != "warning", match[3], std::exchange(lead_in, {})});
    } else if (!is_detail || found.empty()) {
      lead_in += line + "\n";
      continue;
    }
    found.back().text += line + "\n";
  }
  return found;
}

// What the compiler could not find, in the form that the list of Linux's names has, or "".
std::string unknown_name(const Diagnostic& diagnostic) {
  static const std::regex kMember(R"('(?:const )?(struct \w+)'.* has no member named '(\w+)')");
  static const std::regex kName(
      R"((?:implicit declaration of function|unknown type name|in declaration of|(?:undefined|incomplete) type) '(?:const )?([\w ]+)'|'(\w+)' undeclared|'(\w+ \w+)' declared inside)");
  // For these, only the excerpt says which type is meant.
  static const std::regex kTypeInExcerpt(
      R"((?:incomplete (?:element )?type|storage size of|has initializer but)[^|]*\|[^\n]*?\b((?:struct|enum|union) \w+))");
  std::smatch match;
  if (std::regex_search(diagnostic.summary, match, kMember))
    return match.str(1) + "." + match.str(2);
  if (std::regex_search(diagnostic.summary, match, kName))
    return match.str(1) + match.str(2) + match.str(3);
  const std::string start = diagnostic.text.substr(0, BUFSIZ);
  return std::regex_search(start, match, kTypeInExcerpt) ? match.str(1) : "";
}

}  // namespace

// A missing header stops the compiler, so each is replaced by an empty one until it gets through.
void NotProvided::stub_missing_headers(const Compilation& compilation, std::string& messages,
                                       const fs::path& stubs) {
  constexpr std::string_view kAbsent = ": No such file or directory";
  for (int i = 0; i < kMostMissingHeaders; ++i) {
    const std::vector<Diagnostic> found = parse(messages);
    if (found.empty() || !found.back().summary.ends_with(kAbsent)) return;
    const std::string header =
        found.back().summary.substr(0, found.back().summary.size() - kAbsent.size());
    if (!linux_has(header)) return;
    add("<" + header + ">", found.back().place);
    fs::create_directories((stubs / header).parent_path());
    write_file(stubs / header, "");
    messages = compilation.run({"-fsyntax-only", "-idirafter", stubs}).errors;
  }
}

std::string NotProvided::sift(const Compilation& compilation, const std::string& messages) {
  const ScratchFolder stubs;
  std::string complete = messages;
  stub_missing_headers(compilation, complete, stubs.path());
  std::vector<Diagnostic> diagnostics = parse(complete);

  // What else is said about a line with a missing name mostly follows from that name.
  std::set<std::string> spoiled;
  bool lacks_something = complete != messages;
  for (Diagnostic& each : diagnostics) {
    const std::string name = unknown_name(each);
    const std::string type = name.substr(0, name.find('.'));
    if (name.empty() || (!linux_has(name) && (!linux_has(type) || !our_header_for(type).empty())))
      continue;
    if (const std::string header = our_header_for(name); !header.empty()) {
      each.text += fmt::format("{}: note: '{}' is in <{}>\n", each.place, name, header);
      continue;
    }
    add(our_header_for(type).empty() ? type : name, each.place);
    spoiled.insert(each.place);
    lacks_something = true;
  }
  std::string rest;
  for (const Diagnostic& each : diagnostics) {
    if (!spoiled.contains(each.place) && (each.is_error || !lacks_something)) rest += each.text;
  }
  return diagnostics.empty() && !lacks_something ? messages : rest;
}

std::string NotProvided::text() const {
  if (places_.empty()) return "";
  std::string text = "Linux has these, but they are not provided by drydock:\n";
  for (const auto& [name, place] : places_) text += fmt::format("  {:<40} {}\n", name, place);
  const bool has_header =
      std::ranges::any_of(places_, [](const auto& each) { return each.first.starts_with('<'); });
  return has_header ? text +
                          "A header that describes one device can come from your Linux tree, with "
                          "--linux TREE.\n"
                    : text;
}

void report_foreign_imports(const std::vector<ModuleFile>& modules) {
  Arguments exported;
  for (const ModuleFile& module : modules) exported = exported + module.all_info("export");
  NotProvided missing;
  for (const ModuleFile& module : modules) {
    for (const ModuleFile::Symbol& symbol : module.symbols()) {
      if (symbol.defined || symbol.weak || !symbol.name.starts_with(kModuleSymbolPrefix)) continue;
      const std::string name = symbol.name.substr(kModuleSymbolPrefix.size());
      if (std::ranges::count(exported, name)) continue;
      if (linux_has(name)) {
        missing.add(name, "module " + module.info("name"));
      } else {
        fmt::print(stderr, "note: {} uses {}, so load a module that exports it first\n",
                   module.info("name"), name);
      }
    }
  }
  fmt::print(stderr, "{}", missing.text());
  if (!missing.text().empty()) throw Failure("the build failed");
}

}  // namespace drydock
