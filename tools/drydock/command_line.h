// How a command declares its options. Only command_line.cc has to compile the parser.
#pragma once

#include <functional>

#include "tools/drydock/host/files.h"

namespace CLI {
class App;
}

namespace drydock {

// A name without dashes is a positional argument. `value` is what the help calls the value.
// Whatever is passed by reference must outlive the parsing.
class Command {
 public:
  using Handler = std::function<void(const std::string&)>;

  explicit Command(CLI::App& app) : app_(app) {}

  void option(const char* name, const char* value, const Handler& handler, const char* help);
  template <class Text>
  void text(const char* name, const char* value, Text& target, const char* help) {
    option(name, value, [&target](const std::string& given) { target = given; }, help);
  }
  // An option that may be given many times, or all the remaining arguments.
  void repeated(const char* name, const char* value, const Handler& handler, const char* help);
  template <class Text>
  void list(const char* name, const char* value, std::vector<Text>& target, const char* help) {
    repeated(
        name, value, [&target](const std::string& given) { target.emplace_back(given); }, help);
  }
  // A file to write. A name for source is refused.
  void output(const char* name, fs::path& target, const char* help);
  void number(const char* name, uint64_t& target, const char* help);
  void on_or_off(const char* name, bool& target, const char* help);
  void flag(const char* name, bool& target, const char* help);
  void flag(const char* name, void (*action)(), const char* help);
  void require(const char* name);

  // `action` gives the exit status. It may throw an InputError or a Failure.
  void runs(std::function<int()> action);

 private:
  CLI::App& app_;
};

// Define one at namespace scope to add a command to the program.
struct CommandDefinition {
  CommandDefinition(const char* name, const char* summary, void (*declare)(Command&));
};

// Returns the exit status, having printed any error.
int run_command_line(int argc, char** argv) noexcept;

}  // namespace drydock
