#include "tools/drydock/command_line.h"
#include "tools/drydock/replay/replay.h"

namespace drydock {
namespace {

void declare(Command& command) {
  static ReplayOptions options;
  command.text("capture", "FILE", options.capture,
               "A pcap or pcapng file, which may be gzipped, or - for standard input");
  command.require("capture");
  command.text("-o,--output", "FILE", options.output,
               "Write what the board sends: pcapng if the name ends so, or else pcap");
  command.text("--ip", "ADDRESS/PREFIX", options.ip,
               "The board's address; by default, from the capture");
  command.text("--mac", "ADDRESS", options.mac,
               "The board's MAC address; by default, from the capture");
  command.text("--json", "FILE", options.json, "Write the result as JSON");
  declare_board_options(command, options.board);
  command.runs([] { return replay_command(options); });
}

const CommandDefinition kReplay("replay", "Play a capture into the board's Ethernet port", declare);

}  // namespace
}  // namespace drydock
