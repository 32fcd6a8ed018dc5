// libedit is loaded at the first prompt, so that other runs do not pay for it at start-up.
#include "tools/drydock/run/line_editor.h"

#include <dlfcn.h>
#include <editline/readline.h>

#include <cstring>
#include <memory>

#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/shell/command.h"

#define FROM_LIBEDIT(name) (*reinterpret_cast<decltype(&(name))>(find_in_libedit(#name)))

namespace drydock {
namespace {

Completer completer;
std::vector<std::string> candidates;

void* find_in_libedit(const char* name) {
  static void* const library = dlopen("libedit.so.2", RTLD_NOW);
  void* found = library ? dlsym(library, name) : nullptr;
  if (!found) throw shell::Error("the console needs libedit.so.2");
  return found;
}

char** find_matches(const char* word, int start, int /*end*/) {
  const std::string_view before(FROM_LIBEDIT(rl_line_buffer), start);
  const size_t last = before.find_last_not_of(' ');
  candidates = completer(word, last == before.npos || std::strchr(";&|", before[last]));
  FROM_LIBEDIT(rl_attempted_completion_over) = 1;
  FROM_LIBEDIT(rl_completion_append_character) = '\0';
  return FROM_LIBEDIT(rl_completion_matches)(word, [](const char*, int index) {
    return index < std::ssize(candidates) ? strdup(candidates[index].c_str()) : nullptr;
  });
}

}  // namespace

std::optional<std::string> edit_line(const std::string& prompt, Completer complete) {
  completer = complete;
  FROM_LIBEDIT(rl_attempted_completion_function) = find_matches;
  const std::unique_ptr<char, decltype(&std::free)> line(FROM_LIBEDIT(readline)(prompt.c_str()),
                                                         std::free);
  if (take_ctrl_c()) {  // It only abandons the line.
    std::puts("");
    return "";
  }
  if (!line) return std::nullopt;
  if (*line) FROM_LIBEDIT(add_history)(line.get());
  return line.get();
}

}  // namespace drydock
