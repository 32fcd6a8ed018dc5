// The shell's language. What a full shell would give a meaning to, and this one does not, is an
// error.
#pragma once

#include <functional>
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

// It keeps only its text, which takes far less memory than its statements would.
class Script {
 public:
  // Calls `visit` with each statement, until that gives false.
  void for_each(const std::function<bool(const Statement&)>& visit) const;

 private:
  friend Script parse_script(std::string_view text, std::string_view source);

  std::string text_;
};

// Checks all of it. Throws an InputError that starts with "SOURCE:LINE: ".
Script parse_script(std::string_view text, std::string_view source);

}  // namespace drydock::shell
