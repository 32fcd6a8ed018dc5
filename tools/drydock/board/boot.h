// Puts a board, the kernel and its drivers together, as every command that boots does.
#pragma once

#include <functional>

#include "tools/drydock/host/files.h"

namespace drydock {

namespace soc {
class Wire;
}
class Command;
struct net_device;

// Where to write what is recorded of a run. With neither, nothing is.
struct RecordingOptions {
  fs::path report;
  fs::path trace;

  bool is_wanted() const { return !report.empty() || !trace.empty(); }
};

struct BoardOptions {
  fs::path board;
  std::vector<fs::path> overlays;
  std::vector<fs::path> models;           // Each a C++ file or a plug-in.
  std::vector<fs::path> modules;          // Each a .ko, a C file or a Kbuild folder.
  std::vector<std::string> parameters;    // Each MODULE.NAME=VALUE.
  std::vector<std::string> traced_nodes;  // Each a part of a node's path.
  fs::path linux_tree;
  fs::path root_files;
  fs::path sd_image;
  bool snapshot = false;  // Whether to leave that image as it is.
  uint64_t seed = 1;
  bool checks = true;
  fs::path known_findings;

  bool verbose = false;
  RecordingOptions recording;

  // Every file that these options name to be read.
  std::vector<fs::path> inputs() const;
  // A command's own outputs, and those that these options name.
  std::vector<fs::path> outputs(std::vector<fs::path> others) const;
};

void declare_recording_options(Command& command, RecordingOptions& options);
void declare_board_options(Command& command, BoardOptions& options);

// Boots, loads the drivers, and runs `body` as the first task. It returns when `body` does or the
// kernel halts. Throws an InputError for bad options and a Failure if a module does not load.
void run_board(const BoardOptions& options, const std::function<void()>& body);

// The cable of this device or, if that is null, of the board's first Ethernet port.
soc::Wire& wire_of(const net_device* dev);

bool has_ethernet_port();

// Sleeps until the device has a link. False if that takes more than ten seconds.
bool wait_for_link(const net_device& dev);

}  // namespace drydock
