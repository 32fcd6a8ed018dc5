#include "tools/drydock/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>

#include "soc/error.h"
#include "tools/drydock/source_names.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

struct Definition {
  const char* summary;
  void (*declare)(Command&);
};

std::map<std::string, Definition>& definitions() {
  static std::map<std::string, Definition> by_name;
  return by_name;
}

std::function<int()> chosen_action;

int parse_and_run(int argc, char** argv) {
  CLI::App app("Runs Linux drivers against an emulated i.MX6UL.", "drydock");
  app.set_version_flag("--version", "drydock " DRYDOCK_VERSION);
  app.require_subcommand(0, 1);
  for (const auto& [name, definition] : definitions()) {
    Command command(*app.add_subcommand(name, definition.summary));
    definition.declare(command);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  if (!chosen_action) throw InputError("a command is needed; see drydock --help");
  return chosen_action();
}

int fail(int status, const char* why) {
  std::fflush(stdout);
  std::fprintf(stderr, "drydock: %s\n", why);
  return status;
}

}  // namespace

void Command::option(const char* name, const char* value, const Handler& handler,
                     const char* help) {
  app_.add_option_function<std::string>(name, handler, help)->type_name(value);
}

void Command::repeated(const char* name, const char* value, const Handler& handler,
                       const char* help) {
  // The plain form of add_option() leaves a value such as "[a,b]" as the text that it is.
  CLI::Option* added = app_.add_option(
      name,
      [handler](const CLI::results_t& given) {
        std::ranges::for_each(given, handler);
        return true;
      },
      help);
  added->type_name(value)->take_all();
  if (name[0] != '-') added->expected(1, -1)->allow_extra_args();
}

void Command::output(const char* name, fs::path& target, const char* help) {
  option(
      name, "FILE",
      [&target](const std::string& given) {
        refuse_source_name(given);
        target = given;
      },
      help);
}

void Command::on_or_off(const char* name, bool& target, const char* help) {
  option(
      name, "on|off",
      [name, &target](const std::string& given) {
        if (given != "on" && given != "off")
          throw InputError(std::string(name) + " " + given + ": expected on or off");
        target = given == "on";
      },
      help);
}

void Command::number(const char* name, uint64_t& target, const char* help) {
  option(
      name, "N",
      [name, &target](std::string_view given) {
        const auto [end, error] = std::from_chars(given.begin(), given.end(), target);
        if (error != std::errc() || end != given.end()) {
          throw InputError(std::string(name) + " " + std::string(given) +
                           ": expected a whole number from 0 up");
        }
      },
      help);
}

void Command::flag(const char* name, bool& target, const char* help) {
  app_.add_flag(name, target, help);
}

void Command::flag(const char* name, void (*action)(), const char* help) {
  app_.add_flag_callback(name, action, help);
}

void Command::require(const char* name) { app_.get_option(name)->required(); }

void Command::runs(std::function<int()> action) {
  app_.callback([action = std::move(action)] { chosen_action = action; });
}

CommandDefinition::CommandDefinition(const char* name, const char* summary,
                                     void (*declare)(Command&)) {
  definitions()[name] = {summary, declare};
}

int run_command_line(int argc, char** argv) noexcept {
  try {
    const int status = parse_and_run(argc, argv);
    const bool is_lost = std::fflush(stdout) || std::ferror(stdout);
    return is_lost ? fail(kBadInput, "cannot write to standard output") : status;
  } catch (const Failure& failure) {
    return fail(kFailure, failure.what());
  } catch (const std::exception& error) {
    return fail(kBadInput, error.what());
  }
}

}  // namespace drydock
