#include "tools/drydock/board/device_tree_source.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "tools/drydock/build/compiler.h"
#include "tools/drydock/build/plan.h"
#include "tools/drydock/host/text.h"

namespace drydock {
namespace {

constexpr int kMostFiles = 100;
constexpr rlim_t kMostSeconds = 5;
constexpr rlim_t kMostMemory = 512 << 20;
constexpr rlim_t kMostText = 8 << 20;

// A few macros can stand for any amount of text, so the tools run under limits.
Arguments limited(const Arguments& command) {
  const auto at_most = [](const char* option, auto resource, rlim_t wanted) {
    rlimit now{};
    getrlimit(resource, &now);
    return fmt::format("--{}={}:", option, std::min(wanted, now.rlim_cur));
  };
  return Arguments{"prlimit", "--core=0", at_most("cpu", RLIMIT_CPU, kMostSeconds),
                   at_most("as", RLIMIT_AS, kMostMemory),
                   at_most("fsize", RLIMIT_FSIZE, kMostText)} +
         command;
}

std::string output_of(const Arguments& command, const fs::path& source) {
  ProcessResult result = run_process(limited(command));
  if (result.ok()) return std::move(result.output);
  const auto says = [&](const char* words) {
    return result.errors.find(words) != std::string::npos;
  };
  if (result.status > 128 || says("limit exceeded") || says("out of memory") ||
      says("memory exhausted"))
    throw bad_tree(source, "it is too large or nests too deep");
  for (const std::string& line : split(result.errors, "\n")) {
    if (line.find("rror") != std::string::npos || line.find("ERROR") != std::string::npos ||
        line.starts_with("prlimit: "))
      throw bad_tree(source, line);
  }
  throw bad_tree(source, "it is neither device-tree source nor a blob");
}

// Just past the string or character constant that opens at `start`.
size_t end_of_quotation(std::string_view text, size_t start) {
  size_t at = start + 1;
  while (at < text.size() && text[at] != text[start]) at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

// dtc takes a byte outside ASCII, such as one of a byte-order mark, for the end of its file, and
// drops the rest without a word. So it reads only copies that have been made safe.
class Copies {
 public:
  explicit Copies(const fs::path& linux_tree) {
    if (!linux_tree.empty()) preprocess_.push_back("-I" + device_headers_of(linux_tree).string());
  }

  fs::path make(const fs::path& source) {
    if (++files_ > kMostFiles)
      throw bad_tree(source, fmt::format("/include/ is used more than {} times", kMostFiles));
    const std::string bytes = read_file(source);
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
      throw bad_tree(source, "it is UTF-16; save it as UTF-8");
    fs::path copy = scratch_.path() / std::to_string(files_);
    write_file(copy,
               rewrite(output_of(preprocess_ + Arguments{fs::absolute(source)}, source), source));
    return copy;
  }

 private:
  std::string rewrite(std::string_view text, const fs::path& source) {
    constexpr std::string_view kInclude = "/include/";
    std::string safe;
    bool after_include = false;
    for (size_t at = 0, end = 0; at < text.size(); at = end) {
      const char first = text[at];
      end = first == '"' || first == '\'' ? end_of_quotation(text, at) : at + 1;
      if (first == '"' && after_include) {
        const fs::path included = source.parent_path() / text.substr(at + 1, end - at - 2);
        safe += fmt::format("\"{}\"", make(included).filename().string());
      } else if (first & 0x80) {
        safe += '`';  // dtc rejects this, and says where it is.
      } else {
        safe += text.substr(at, end - at);
      }
      if (first != ' ') after_include = safe.ends_with(kInclude);
      if (first == '{' && ++blocks_ > kMostTreeNodes) throw too_many_nodes(source);
    }
    return safe;
  }

  // As in Linux's build, the C preprocessor goes first.
  Arguments preprocess_{"gcc",
                        "-E",
                        "-w",
                        "-nostdinc",
                        "-undef",
                        "-D__DTS__",
                        "-x",
                        "assembler-with-cpp",
                        "-I" + api_folder().string(),
                        "-I" + (data_folder() / "boards").string()};
  ScratchFolder scratch_;
  int files_ = 0;
  int blocks_ = 0;
};

}  // namespace

InputError bad_tree(const fs::path& path, std::string_view why) {
  return InputError(fmt::format("bad device tree {}: {}", path.string(), why));
}

InputError too_many_nodes(const fs::path& path) {
  return bad_tree(path, fmt::format("it makes more than {} nodes", kMostTreeNodes));
}

std::string compile_device_tree(const fs::path& source, const fs::path& linux_tree) {
  Copies copies(linux_tree);
  return output_of({"dtc", "-q", "-@", "-I", "dts", "-O", "dtb", "-i",
                    fs::absolute(source).parent_path(), copies.make(source)},
                   source);
}

}  // namespace drydock
