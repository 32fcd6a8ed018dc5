// The shell's language. What a full shell would give a meaning to, and this one does not, is an
// error.
#pragma once

#include <string>
#include <vector>

namespace drydock::shell {

// In a word, this followed by '?' or '!' stands for that parameter.
inline constexpr char kParameter = '\0';

struct Redirection {
  enum Kind : uint8_t { kRead, kWrite, kAppend, kDuplicate };
  int fd;
  Kind kind;
  std::string target;
};

struct SimpleCommand {
  std::vector<std::string> words;
  std::vector<Redirection> redirections;
};

struct Pipeline {
  enum Condition : uint8_t { kAlways, kAfterSuccess, kAfterFailure };
  Condition condition = kAlways;
  std::vector<SimpleCommand> commands;
};

// Pipelines that && and || join.
struct Statement {
  std::vector<Pipeline> pipelines;
  bool background = false;
};

using Script = std::vector<Statement>;

// Throws an InputError that starts with "SOURCE:LINE: ".
Script parse_script(std::string_view text, std::string_view source);

}  // namespace drydock::shell
