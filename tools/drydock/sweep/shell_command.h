#pragma once

#include <string>
#include <vector>

namespace drydock {

// A command line that a POSIX shell splits into exactly these words.
inline std::string shell_command(const std::vector<std::string>& words) {
  constexpr const char* kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char each : word) line += each == '\'' ? "'\\''" : std::string(1, each);
    line += '\'';
  }
  return line;
}

}  // namespace drydock
