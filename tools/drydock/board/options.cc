#include "tools/drydock/board/options.h"

#include "soc/error.h"
#include "tools/drydock/board/debugger.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/source_names.h"

namespace drydock {

std::vector<fs::path> BoardOptions::inputs() const {
  std::vector<fs::path> all = modules;
  all.insert(all.end(), overlays.begin(), overlays.end());
  all.insert(all.end(), models.begin(), models.end());
  all.push_back(board);
  all.push_back(known_findings);
  all.push_back(sd_image);
  return all;
}

std::vector<fs::path> BoardOptions::outputs(std::vector<fs::path> others) const {
  others.insert(others.end(), {recording.report, recording.trace});
  return others;
}

void declare_recording_options(Command& command, RecordingOptions& options) {
  for (const auto& [name, target, help] :
       {std::tuple("--report", &options.report,
                   "Write a page that shows the run's objects, calls, packets and more"),
        std::tuple("--trace", &options.trace, "Write the run's events as a trace for Perfetto")}) {
    command.option(
        name, "FILE",
        [name = name, target = target](const std::string& given) {
          if (OutputFile::is_standard_output(given))
            throw InputError(std::string(name) + " needs a file: the run has standard output");
          refuse_source_name(given);
          *target = given;
        },
        help);
  }
}

void declare_hardware_options(Command& command, BoardOptions& options) {
  command.text("--board", "FILE", options.board,
               "A device tree, source or blob, in place of the default board");
  command.list("--overlay", "FILE", options.overlays, "A device-tree overlay, source or blob");
  command.list("--model", "PATH", options.models,
               "Add a device model: a C++ file or a built plug-in");
  command.list("--trace-registers", "NODE", options.traced_nodes,
               "Log register accesses to each node whose path contains this; / is all");
  command.flag("--snapshot", options.snapshot, "Leave the SD card's image as it is");
  command.flag("-v,--verbose", options.verbose, "Show debug messages too, the models' included");
  declare_recording_options(command, options.recording);
}

void declare_board_options(Command& command, BoardOptions& options) {
  command.list(
      "-m,--module", "PATH", options.modules,
      "Load a .ko, a C file or a Kbuild folder, in place of any built-in driver for its devices");
  command.list("--param", "MODULE.NAME=VALUE", options.parameters, "Set a module's parameter");
  declare_hardware_options(command, options);
  command.text("--linux", "TREE", options.linux_tree,
               "A Linux tree, for the headers that describe one device");
  command.text("--sd", "IMAGE", options.sd_image,
               "The SD card; what the board writes goes to the image");
  command.text("--rootfs", "DIR", options.root_files,
               "A folder to copy in as the root file system");
  command.number("--seed", options.seed,
                 "Seeds every choice that the simulator makes; by default, 1");
  command.on_or_off("--checks", options.checks, "The checks on drivers, which are on by default");
  command.text("--known", "FILE", options.known_findings,
               "Findings to leave out, one to a line, as FILE:LINE: KIND");
  command.flag("--gdb", restart_under_gdb, "Run under gdb, and stop at the first finding");
}

}  // namespace drydock
