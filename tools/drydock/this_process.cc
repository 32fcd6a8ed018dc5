#include "tools/drydock/this_process.h"

#include <sched.h>

#include <sstream>

namespace drydock {

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

Arguments own_arguments() {
  Arguments words;
  std::istringstream given(read_file("/proc/self/cmdline"));
  for (std::string word; std::getline(given, word, '\0');) words.push_back(word);
  return words;
}

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) ? 1 : CPU_COUNT(&cores);
}

std::string shell_command(const Arguments& words) {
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
