// Commands that print, search and count the contents of files.
#include <regex.h>

#include <algorithm>
#include <deque>

#include "tools/drydock/shell/command.h"

namespace drydock::shell {
namespace {

Words inputs(const Words& operands) { return operands.empty() ? Words{"-"} : operands; }

// Takes up to `most` digits of this base from the front of `text`.
char take_code(std::string_view& text, int base, int most) {
  int code = 0;
  for (; most && !text.empty(); --most, text.remove_prefix(1)) {
    const size_t digit =
        std::string_view("0123456789abcdef", base)
            .find(static_cast<char>(std::tolower(static_cast<unsigned char>(text[0]))));
    if (digit == text.npos) break;
    code = code * base + static_cast<int>(digit);
  }
  return static_cast<char>(code);
}

// False if \c ended the output.
bool unescape(std::string_view text, std::string& out) {
  constexpr std::string_view kNames = "abefnrtv\\", kMeanings = "\a\b\033\f\n\r\t\v\\";
  while (!text.empty()) {
    const char letter = text[0];
    text.remove_prefix(1);
    const char name = letter == '\\' && !text.empty() ? text[0] : ' ';
    if (name == 'c') return false;
    if (name == 'x' || name == '0' || kNames.find(name) != kNames.npos) text.remove_prefix(1);
    out += name == 'x'                        ? take_code(text, 16, 2)
           : name >= '0' && name <= '7'       ? take_code(text, 8, 3)
           : kNames.find(name) != kNames.npos ? kMeanings[kNames.find(name)]
                                              : letter;
  }
  return true;
}

int echo(const Words& words) {
  std::string flags, line;
  auto word = words.begin();
  for (; word != words.end() && word->size() > 1 && word->front() == '-' &&
         word->find_first_not_of("neE", 1) == word->npos;
       ++word)
    flags += *word;
  for (const auto first = word; word != words.end(); ++word) {
    if (word != first) line += ' ';
    if (flags.find('e') == flags.npos) {
      line += *word;
    } else if (!unescape(*word, line)) {
      flags += 'n';
      break;
    }
  }
  print(flags.find('n') == flags.npos ? line + '\n' : line);
  return 0;
}

int cat(const Words& words) {
  return for_each(inputs(Options(words, "u").operands),
                  [](const std::string& name) { copy_all(File(name).fd, 1); });
}

// Runs `show` on each input, under a heading if there are several. "-5" means "-n 5".
int show_parts(Words words, void (*show)(int fd, const Options&)) {
  if (!words.empty() && words[0].size() > 1 && words[0][0] == '-' &&
      std::isdigit(static_cast<unsigned char>(words[0][1])))
    words[0].insert(1, "n");
  const Options options(words, "n:c:q");
  const char* gap = "";
  return for_each(inputs(options.operands), [&](const std::string& name) {
    const File input(name);
    if (options.operands.size() > 1 && !options.has('q'))
      print(fmt::format("{}==> {} <==\n", std::exchange(gap, "\n"), name));
    show(input.fd, options);
  });
}

void show_head(int fd, const Options& options) {
  uint64_t left = options.has('c') ? options.number('c', 0) : options.number('n', 10);
  if (options.has('c')) {
    for (size_t copied = 1; left && copied; left -= copied)
      copied = copy_some(fd, 1, std::min(left, kBlock));
  } else if (left) {
    filter_lines(fd, [&](std::string_view line, std::string& output) {
      output += line;
      return --left > 0;
    });
  }
}

// Copies what follows the first `count` lines or bytes.
void show_after(int fd, uint64_t count, bool bytes) {
  while (count) {
    const std::string block = read_some(fd);
    if (block.empty()) return;
    std::string_view rest = block;
    while (count && !rest.empty()) {
      const size_t step = bytes ? std::min(count, rest.size()) : rest.find('\n') + 1;
      rest.remove_prefix(step ? step : rest.size());
      count -= bytes ? step : step != 0;
    }
    print(rest);
  }
  copy_all(fd, 1);
}

size_t start_of_last_lines(std::string_view text, uint64_t count) {
  for (; count && !text.empty(); --count) {
    text.remove_suffix(1);
    text = text.substr(0, text.rfind('\n') + 1);
  }
  return text.size();
}

void show_tail(int fd, const Options& options) {
  const bool bytes = options.has('c');
  const std::string amount = bytes ? options.text('c') : options.text('n', "10");
  const bool from_start = amount.starts_with('+');
  const uint64_t count = parse_number(amount.substr(from_start));
  if (from_start) return show_after(fd, count - (count != 0), bytes);
  std::string kept;
  const auto trim = [&] {
    return kept
        .erase(0, bytes ? kept.size() - std::min(count, kept.size())
                        : start_of_last_lines(kept, count))
        .size();
  };
  // Trimming only when it has doubled keeps the cost in step with the input.
  size_t trimmed = 0;
  for (std::string block; !(block = read_some(fd)).empty();) {
    if ((kept += block).size() > 2 * trimmed) trimmed = trim();
    if (trimmed > 2048 * kBlock) throw Error("the end is longer than 128 MiB");
  }
  trim();
  print(kept);
}

class Pattern {
 public:
  Pattern(const std::string& text, const Options& options) {
    std::string expression;
    for (const char letter : text) {
      if (options.has('F') && std::strchr("\\.[*^$", letter)) expression += '\\';
      expression += letter;
    }
    const bool extended = options.has('E') && !options.has('F');
    if (options.has('w') || options.has('x'))
      expression = fmt::format("{0}{1}({2}{1}){3}", options.has('x') ? "^" : "\\<",
                               extended ? "" : "\\", expression, options.has('x') ? "$" : "\\>");
    if (regcomp(&compiled_, expression.c_str(),
                (extended ? REG_EXTENDED : 0) | (options.has('i') ? REG_ICASE : 0) |
                    (options.has('o') ? 0 : REG_NOSUB)))
      throw Error(fmt::format("bad regex '{}'", text));
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  // The first match from `start` on. Only with -o does it say where. The line may hold NULs.
  std::optional<regmatch_t> find(const std::string& line, size_t start = 0) const {
    regmatch_t match{static_cast<regoff_t>(start), static_cast<regoff_t>(line.size())};
    if (regexec(&compiled_, line.c_str(), 1, &match, REG_STARTEND)) return std::nullopt;
    return match;
  }

  // Those that are not empty.
  std::vector<std::string_view> find_all(const std::string& line) const {
    std::vector<std::string_view> found;
    for (size_t at = 0; at < line.size();) {
      const std::optional<regmatch_t> match = find(line, at);
      if (!match) break;
      if (match->rm_eo > match->rm_so)
        found.emplace_back(&line[match->rm_so], match->rm_eo - match->rm_so);
      at = std::max(match->rm_eo, match->rm_so + 1);
    }
    return found;
  }

 private:
  regex_t compiled_{};
};

// Gives the number of lines that were selected.
uint64_t search(const std::string& name, const std::deque<Pattern>& patterns,
                const Options& options) {
  const std::string label =
      options.has('H') || (options.operands.size() > 1 && !options.has('h')) ? name + ":" : "";
  const uint64_t most = options.has('q') || options.has('l') ? 1 : options.number('m', UINT64_MAX);
  const bool inverts = options.has('v'), only_matches = options.has('o'),
             numbers = options.has('n');
  const bool shows_lines = !options.has('q') && !options.has('c') && !options.has('l');
  uint64_t number = 0, selected = 0;
  std::string line;
  filter_lines(File(name).fd, [&](std::string_view whole, std::string& output) {
    const auto show = [&](std::string_view text) {
      output += label;
      if (numbers) output += std::to_string(number) + ':';
      output.append(text) += '\n';
    };
    line = whole.substr(0, whole.find('\n'));
    ++number;
    const bool matches = std::ranges::any_of(
        patterns, [&](const Pattern& each) { return each.find(line).has_value(); });
    if (matches == inverts || !most) return most > 0;
    if (shows_lines && !only_matches) show(line);
    if (shows_lines && only_matches) {
      for (const Pattern& pattern : patterns) std::ranges::for_each(pattern.find_all(line), show);
    }
    return ++selected < most;
  });
  if (options.has('l') && selected) print(name + "\n");
  if (options.has('c') && !options.has('q') && !options.has('l'))
    print(fmt::format("{}{}\n", label, selected));
  return selected;
}

int grep(const Words& words) {
  Options options(words, "EFHce:hilm:noqvwx");
  std::deque<Pattern> patterns;
  for (const std::string& each : options.all('e')) patterns.emplace_back(each, options);
  if (patterns.empty()) {
    if (options.operands.empty()) throw UsageError();
    patterns.emplace_back(options.operands[0], options);
    options.operands.erase(options.operands.begin());
  }
  uint64_t selected = 0;
  const int failed = for_each(inputs(options.operands), [&](const std::string& name) {
    selected += search(name, patterns, options);
  });
  return failed && !(selected && options.has('q')) ? 2 : !selected;
}

int wc(const Words& words) {
  const Options options(words, "lwc");
  using Counts = std::map<char, uint64_t>;
  std::string columns = "lwc";
  if (options.has('l') || options.has('w') || options.has('c'))
    std::erase_if(columns, [&](char letter) { return !options.has(letter); });
  const auto show = [&](Counts& counts, const std::string& name) {
    const int width = columns.size() == 1 && options.operands.size() < 2 ? 1 : 9;
    std::string line;
    for (const char column : columns)
      line += fmt::format("{}{:{}}", line.empty() ? "" : " ", counts[column], width);
    print(line + (options.operands.empty() ? "" : " " + name) + "\n");
  };
  Counts total;
  const int status = for_each(inputs(options.operands), [&](const std::string& name) {
    const File input(name);
    uint64_t lines = 0, starts = 0, bytes = 0;
    bool in_word = false;
    for (std::string block; !(block = read_some(input.fd)).empty(); bytes += block.size()) {
      lines += std::ranges::count(block, '\n');
      for (const unsigned char byte : block)
        starts += !std::exchange(in_word, !std::isspace(byte)) && in_word;
    }
    Counts counts{{'l', lines}, {'w', starts}, {'c', bytes}};
    for (const auto& [column, count] : counts) total[column] += count;
    show(counts, name);
  });
  if (options.operands.size() > 1) show(total, "total");
  return status;
}

const Program kEcho("echo", "[-ne] [WORD...]", echo);
const Program kCat("cat", "[FILE...]", cat);
const Program kHead("head", "[-q] [-n LINES | -c BYTES] [FILE...]",
                    [](const Words& words) { return show_parts(words, show_head); });
const Program kTail("tail", "[-q] [-n [+]LINES | -c [+]BYTES] [FILE...]",
                    [](const Words& words) { return show_parts(words, show_tail); });
const Program kGrep("grep", "[-EFHchilnoqvwx] [-m COUNT] {PATTERN | -e PATTERN...} [FILE...]",
                    grep);
const Program kWc("wc", "[-lwc] [FILE...]", wc);

}  // namespace
}  // namespace drydock::shell
