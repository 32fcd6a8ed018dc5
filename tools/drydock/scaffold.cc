// `drydock new`: copies a template, with the project's name in place of its own.
#include <fmt/core.h>

#include <algorithm>

#include "soc/error.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

constexpr size_t kLongestName = 19;  // What the name of an I2C client can hold.

std::string replace_all(std::string text, std::string_view old, std::string_view with) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
    text.replace(at, old.size(), with);
  return text;
}

std::string with_name(const std::string& text, const std::string& name) {
  std::string upper = name;
  std::ranges::transform(upper, upper.begin(), ::toupper);
  return replace_all(replace_all(text, "widget", name), "WIDGET", upper);
}

std::string identifier_of(const fs::path& folder) {
  const std::string name =
      replace_all((folder.has_filename() ? folder : folder.parent_path()).filename(), "-", "_");
  if (name.empty() || name.size() > kLongestName ||
      !std::islower(static_cast<unsigned char>(name[0])) ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw InputError(fmt::format(
        "'{}' cannot name a driver: use up to {} of a-z, 0-9, _ and -, starting with a letter",
        name, kLongestName));
  }
  return name;
}

int write_project(const std::string& kind, const fs::path& folder) {
  if (kind != "net" && kind != "char" && kind != "platform" && kind != "i2c")
    throw InputError("'" + kind + "' is not one of net, char, platform and i2c");
  const std::string name = identifier_of(folder);
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw InputError(folder.string() + " exists, and is left as it is");
  const fs::path templates = data_folder() / "templates";
  for (const std::string& part : {std::string("common"), kind}) {
    const fs::path source = templates / "drivers" / part;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source)) {
      if (entry.is_directory()) continue;
      const fs::path target = folder / with_name(entry.path().lexically_relative(source), name);
      fs::create_directories(target.parent_path());
      write_file(target, with_name(read_file(entry), name));
    }
  }
  write_file(folder / (name + ".cc"),
             with_name(read_file(templates / "models" / (kind + ".cc")), name));
  fmt::print(
      "Wrote {}. In that folder, `drydock test .` runs its tests, and README.md says more.\n",
      folder.string());
  return kSuccess;
}

void declare(Command& command) {
  static std::string kind;
  static fs::path folder;
  command.text("kind", "KIND", kind, "net, char, platform or i2c");
  command.text("name", "NAME", folder, "The folder to make, whose name is also the driver's");
  command.require("kind");
  command.require("name");
  command.runs([] { return write_project(kind, folder); });
}

const CommandDefinition kNew("new", "Write a working driver, device model, overlay and tests",
                             declare);

}  // namespace
}  // namespace drydock
