#include "tools/drydock/shell/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "soc/error.h"

namespace drydock::shell {
namespace {

constexpr std::array<std::string_view, 9> kReservedWords{
    "if", "for", "while", "until", "case", "function", "{", "!", "[["};

constexpr size_t kMostWords = 100'000;

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != letters.npos;
}

class Parser {
 public:
  Parser(std::string_view text, std::string_view source)
      : text_(text), rest_(text), source_(source) {}

  void for_each(const std::function<bool(const Statement&)>& visit) {
    if (text_.find('\0') != text_.npos) fail("this is not a script: it has a NUL byte");
    for (skip_lines(); !rest_.empty() && visit(statement());) skip_lines();
  }

 private:
  [[noreturn]] void fail(std::string_view why) const {
    throw InputError(
        fmt::format("{}:{}: {}", source_, 1 + std::count(text_.begin(), rest_.begin(), '\n'), why));
  }
  [[noreturn]] void unsupported(std::string_view what) const {
    fail(fmt::format("unsupported syntax: {}", what));
  }

  bool take(std::string_view token) {
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  char next() {
    if (rest_.empty()) {
      rest_ = word_start_;
      fail("a quote is not closed");
    }
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }

  void skip_blanks() {
    while (take(" ") || take("\t") || take("\\\n")) {
    }
    if (rest_.starts_with('#')) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  }

  void skip_lines() {
    do skip_blanks();
    while (take("\n"));
  }

  Statement statement() {
    words_ = 0;
    Statement result{{pipeline(Pipeline::kAlways)}};
    for (bool on_success; (on_success = take("&&")) || take("||");) {
      skip_lines();
      result.pipelines.push_back(
          pipeline(on_success ? Pipeline::kAfterSuccess : Pipeline::kAfterFailure));
    }
    if (rest_.starts_with("&>")) unsupported("&>; write >FILE 2>&1");
    result.background = !take(";") && take("&");
    return result;
  }

  Pipeline pipeline(Pipeline::Condition condition) {
    Pipeline result{condition, {command()}};
    while (!rest_.starts_with("||") && take("|")) {
      skip_lines();
      result.commands.push_back(command());
    }
    return result;
  }

  SimpleCommand command() {
    SimpleCommand result;
    for (skip_blanks(); !rest_.empty() && !is_one_of(rest_.front(), ";&|\n"); skip_blanks()) {
      const bool numbered = std::isdigit(static_cast<unsigned char>(rest_.front())) &&
                            rest_.size() > 1 && is_one_of(rest_[1], "<>");
      if (numbered || is_one_of(rest_.front(), "<>")) {
        result.redirections.push_back(redirection(numbered ? next() - '0' : rest_.front() == '>'));
        continue;
      }
      if (result.words.empty()) check_command_name();
      result.words.push_back(word());
    }
    if (result.words.empty() && result.redirections.empty()) fail("a command is missing");
    return result;
  }

  void check_command_name() const {
    const std::string_view name = rest_.substr(0, rest_.find_first_of(" \t\n;&|<>'\""));
    if (std::ranges::count(kReservedWords, name)) unsupported(fmt::format("'{}'", name));
    if (name.find('=') != name.npos) unsupported("variables");
  }

  Redirection redirection(int fd) {
    if (rest_.starts_with("<<") || rest_.starts_with("<>")) unsupported(rest_.substr(0, 2));
    const Redirection::Kind kind = take(">>")                 ? Redirection::kAppend
                                   : take(">&") || take("<&") ? Redirection::kDuplicate
                                   : next() == '>'            ? Redirection::kWrite
                                                              : Redirection::kRead;
    skip_blanks();
    if (ends_word()) fail("a redirection has no target");
    Redirection result{fd, kind, word()};
    if (kind == Redirection::kDuplicate &&
        (result.target.size() != 1 || !is_one_of(result.target[0], "0123456789-")))
      unsupported(">& to a file");
    return result;
  }

  bool ends_word() const { return rest_.empty() || is_one_of(rest_.front(), " \t\n;&|<>"); }

  std::string word() {
    if (++words_ > kMostWords) fail(fmt::format("a statement has more than {} words", kMostWords));
    if (rest_.starts_with('~')) unsupported("~");
    word_start_ = rest_;
    std::string result;
    while (!ends_word()) {
      const char letter = next();
      if (is_one_of(letter, "()")) unsupported("parentheses");
      if (is_one_of(letter, "*?[")) unsupported(fmt::format("the pattern character {}", letter));
      if (letter == '\'') {
        while (!take("'")) result += next();
      } else if (letter == '"') {
        while (!take("\"")) append(result, next(), true);
      } else {
        append(result, letter, false);
      }
    }
    return result;
  }

  void append(std::string& word, char letter, bool quoted) {
    if (letter == '`' || (letter == '$' && rest_.starts_with('(')))
      unsupported("command substitution");
    const char after = rest_.empty() ? ' ' : rest_.front();
    if (letter == '\\' && !rest_.empty() && (!quoted || is_one_of(after, "$`\"\\\n"))) {
      if (!take("\n")) word += next();
    } else if (letter == '$' && is_one_of(after, "?!")) {
      word += {kParameter, next()};
    } else if (letter == '$' && (std::isalnum(static_cast<unsigned char>(after)) ||
                                 is_one_of(after, "_{$#@*-") || (!quoted && after == '\''))) {
      unsupported("variables other than $? and $!");
    } else {
      word += letter;
    }
  }

  std::string_view text_, rest_, source_;
  std::string_view word_start_;
  size_t words_ = 0;  // In this statement.
};

}  // namespace

void Script::for_each(const std::function<bool(const Statement&)>& visit) const {
  Parser(text_, "").for_each(visit);
}

Script parse_script(std::string_view text, std::string_view source) {
  Parser(text, source).for_each([](const Statement&) { return true; });
  Script script;
  script.text_ = text;
  return script;
}

}  // namespace drydock::shell
