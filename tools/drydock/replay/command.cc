#include <charconv>

#include "soc/error.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/replay/replay.h"
#include "tools/drydock/wire/network.h"

namespace drydock {
namespace {

double parse_speed(std::string_view text) {
  if (text == "max") return std::numeric_limits<double>::infinity();
  double speed = 0;
  if (std::from_chars(text.begin(), text.end(), speed).ptr != text.end() || !(speed > 0))
    throw InputError("--speed " + std::string(text) + ": expected a number above 0, or max");
  return speed;
}

void declare(Command& command) {
  static ReplayOptions options;
  command.text("capture", "FILE", options.capture.path,
               "A pcap or pcapng file, which may be gzipped, or - for standard input");
  command.require("capture");
  command.output(
      "-o,--output", options.output,
      "Write what the board sends; a name that ends in .pcapng also gets each frame's fate");
  command.text(
      "--script", "FILE", options.script,
      "Run a script on the board first; one that keeps running replaces the stand-in application");
  command.output("--pcap", options.pcap, "Record both directions of the wire");
  command.flag("--compare", options.compare,
               "Fail if the board's answers differ in meaning from the recorded ones");
  command.text("--filter", "BPF", options.capture.filter, "Play only the frames that match");
  command.flag("--verbatim", options.capture.verbatim,
               "Play frames as they are, with no adaptation");
  command.number("--loop", options.capture.loops, "Play the capture this many times");
  command.option(
      "--speed", "FACTOR|max", [](const std::string& given) { options.speed = parse_speed(given); },
      "Divide the capture's gaps by this, or leave none");
  command.text("--ip", "ADDRESS/PREFIX", options.ip,
               "The board's address; by default, from the capture");
  command.text("--mac", "ADDRESS", options.mac,
               "The board's MAC address; by default, from the capture");
  command.output("--json", options.json, "Write the result as JSON");
  declare_impairments(command, options.impairments);
  declare_board_options(command, options.board);
  command.runs([] { return replay_command(options); });
}

const CommandDefinition kReplay("replay", "Play a capture into the board's Ethernet port", declare);

}  // namespace
}  // namespace drydock
