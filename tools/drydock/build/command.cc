#include "soc/error.h"
#include "tools/drydock/build/builder.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/model/plug_in.h"

namespace drydock {
namespace {

int build(const BuildOptions& options, const fs::path& output) {
  if (options.sources.size() != 1 || options.sources[0].extension() != ".cc")
    return build_command(options, output);
  if (!options.include_folders.empty() || !options.defines.empty() || !options.linux_tree.empty() ||
      !options.compile_commands.empty() || !options.checks || options.target_check ||
      options.warnings_are_errors)
    throw InputError("-o is the only option that a model's build takes");
  return build_model_command(options.sources[0], output);
}

void declare(Command& command) {
  static BuildOptions options;
  static fs::path output;
  command.list("source", "PATH", options.sources,
               "C files, which make one module; a folder with a Kbuild file or Makefile; or a "
               "model's .cc file");
  command.require("source");
  command.text("-o,--output", "NAME.ko", output,
               "The module to write, or a folder for it; by default, the working folder");
  command.list("-I", "FOLDER", options.include_folders, "Look for headers here too");
  command.list("-D", "NAME[=VALUE]", options.defines, "Define a macro");
  command.text("--linux", "TREE", options.linux_tree,
               "A Linux tree, for the headers that describe one device");
  command.output("--compile-commands", options.compile_commands,
                 "Write a compile_commands.json, for clangd");
  command.flag("--target-check", options.target_check,
               "Compile for 32-bit ARM too, to find what a 64-bit host hides");
  command.on_or_off("--checks", options.checks,
                    "Off makes a faster module, for runs with --checks off only");
  command.flag("--werror", options.warnings_are_errors, "Fail on warnings");
  command.runs([] { return build(options, output); });
}

const CommandDefinition kBuild("build", "Build a driver's source into a module", declare);

}  // namespace
}  // namespace drydock
