#include "tools/drydock/build/compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernel/check/shadow.h"
#include "tools/drydock/host/text.h"

namespace drydock {
namespace {

// The language and the warnings are those of Linux's own build.
Arguments language_flags() {
  return {"-std=gnu11", "-O2", "-nostdinc", "-ffreestanding", "-I" + api_folder().string(),
          "-include", "drydock/prelude.h", "-D__KERNEL__", "-DMODULE", "-funsigned-char",
          "-fno-common", "-fno-strict-aliasing", "-fno-strict-overflow",
          "-fno-delete-null-pointer-checks", "-fno-stack-protector", "-mgeneral-regs-only", "-Wall",
          "-Wundef", "-Wno-pointer-sign", "-Wno-trigraphs", "-Wno-address-of-packed-member",
          "-Wno-unused-but-set-variable", "-Wno-maybe-uninitialized", "-Wno-array-bounds",
          "-Wno-format-truncation", "-Wno-format-overflow", "-Werror=implicit-function-declaration",
          "-Werror=implicit-int", "-Werror=incompatible-pointer-types", "-Werror=return-type",
          "-Werror=strict-prototypes",
          // A message is to name the user's line, not one inside a macro of ours.
          "-ftrack-macro-expansion=0",
          // See drydock/loops.h.
          "-Wno-dangling-else"};
}

// Inline tests of shadow memory, which call out only where it is marked (kernel/check/shadow.h).
Arguments check_flags() {
  return {"-fsanitize=kernel-address", fmt::format("-fasan-shadow-offset={:#x}", shadow::kOffset),
          "--param=asan-instrumentation-with-call-threshold=1000000", "--param=asan-stack=1",
          "--param=asan-globals=1"};
}

// Frames to walk, and room for a recording to hook each function (tools/drydock/report/calls.cc).
Arguments tracing_flags() {
  return {"-fno-omit-frame-pointer", "-fpatchable-function-entry=18,16", "-fcf-protection=none"};
}

// The assembler's strings have three octal digits or one character after each backslash.
std::string first_string_in(const std::string& line) {
  std::string text;
  for (size_t at = line.find('"') + 1; at < line.size() && line[at] != '"'; ++at) {
    if (line[at] == '\\' && std::isdigit(line[++at])) {
      text += static_cast<char>(std::stoi(line.substr(at, 3), nullptr, 8));
      at += 2;
    } else {
      text += line[at];
    }
  }
  return text;
}

// Finds calls to libgcc's 64-bit division, which Linux does not have, by the line directives.
std::set<std::string> wide_divisions(const std::string& assembly) {
  std::map<std::string, std::string> files;
  std::set<std::string> places;
  std::string place;
  for (const std::string& line : split(assembly, "\n")) {
    const std::vector<std::string> words = split(line, " \t");
    if (words.size() > 2 && words[0] == ".file") files[words[1]] = first_string_in(line);
    if (words.size() > 2 && words[0] == ".loc") place = files[words[1]] + ":" + words[2];
    if (words.size() == 2 && (words[1] == "__aeabi_uldivmod" || words[1] == "__aeabi_ldivmod") &&
        words[0][0] == 'b')
      places.insert(place);
  }
  return places;
}

}  // namespace

const fs::path& api_folder() {
  static const fs::path folder = fs::canonical(data_folder() / "include");
  return folder;
}

std::string c_string(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char byte : text) {
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
    quoted += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return quoted + '"';
}

std::string with_underscores(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

bool is_compiler_helper(std::string_view symbol) {
  const std::string_view mode = symbol.size() > 5 ? symbol.substr(symbol.size() - 3, 2) : "";
  return symbol.starts_with("__") && (mode == "si" || mode == "di" || mode == "ti") &&
         std::isdigit(symbol.back());
}

Arguments Compilation::command() const {
  // With no tail calls, the line that called the kernel is always on the stack.
  return Arguments{"gcc"} + language_flags() + Arguments{"-g",
                                                         "-fPIC",
                                                         "-fno-plt",
                                                         "-fno-semantic-interposition",
                                                         "-fno-optimize-sibling-calls",
                                                         "-pipe"} +
         flags;
}

ProcessResult Compilation::run(const Arguments& more) const {
  return run_process(command() + more + Arguments{source}, folder);
}

CompileResult compile(const Compilation& compilation, bool checks) {
  const Arguments command =
      compilation.command() + tracing_flags() + (checks ? check_flags() : Arguments());
  return CachedCompiler{command, {"-c"}, ".o"}.compile(compilation.source, compilation.folder);
}

void check_for_target(const Compilation& compilation, CompileResult& result) {
  const Arguments target{"-march=armv7-a",
                         "-marm",
                         "-mfloat-abi=soft",
                         "-fno-pic",
                         "-g1",
                         "-S",
                         "-o",
                         "-",
                         "-Werror=pointer-to-int-cast",
                         "-Werror=int-to-pointer-cast",
                         "-Werror=shift-count-overflow",
                         "-Werror=format",
                         "-Werror=overflow",
                         compilation.source};
  const ProcessResult compiled = run_process(
      Arguments{"arm-linux-gnueabihf-gcc"} + language_flags() + compilation.flags + target,
      compilation.folder);
  std::string messages = compiled.errors == result.messages ? "" : compiled.errors;
  const std::set<std::string> divisions = wide_divisions(compiled.output);
  for (const std::string& place : divisions) {
    messages += place +
                ": error: a 32-bit kernel cannot divide 64-bit numbers with / or %; use div_u64() "
                "or do_div()\n";
  }
  if (!messages.empty()) result.messages += "For 32-bit ARM:\n" + messages;
  result.ok = compiled.ok() && divisions.empty();
}

}  // namespace drydock
