#include <cinttypes>

#include "soc/error.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/sweep/sweep.h"

namespace drydock {
namespace {

constexpr uint64_t kMostSchedules = 1'000'000;

SweepOptions options;

void set_shard(const std::string& given) {
  uint64_t index = 0;
  std::sscanf(given.c_str(), "%9" SCNu64 "/%9" SCNu64, &index, &options.shards);
  if (!index || index > options.shards ||
      given != std::to_string(index) + "/" + std::to_string(options.shards))
    throw InputError("--shard " + given + ": expected I/N, with I from 1 to N");
  options.shard = index - 1;
}

void declare(Command& command) {
  declare_job_options(command, options.job);
  command.text("--capture", "FILE", options.capture,
               "Take the default scenario's traffic from a capture");
  command.text("--ip", "ADDRESS/PREFIX", options.ip,
               "The board's address, for a script or a capture");
  command.text("--mac", "ADDRESS", options.mac, "The board's MAC address");
  command.number("--schedules", options.schedules,
                 "How many seeded schedules to try; by default, 200");
  command.number("--time", options.seconds, "Start no run after this many seconds");
  command.number("--jobs", options.jobs, "How many cores to use; by default, all");
  command.option("--shard", "I/N", set_shard, "Do the Ith of N shares of the runs");
  command.option(
      "--only", "RUN", [](const std::string& given) { options.only = Trial::parse(given); },
      "Do just this run, such as fail:12, and show its output");
  command.output("--json", options.json, "Write the result as JSON");
  command.output("--junit", options.junit, "Write the result as JUnit XML");
  command.output("--lcov", options.lcov, "Write which of the modules' lines ran, for lcov");
  declare_board_options(command, options.board);
  options.board.snapshot = true;  // Each run must start from the same card.
  command.runs([] {
    if (options.schedules > kMostSchedules) throw InputError("--schedules: the most is 1000000");
    return sweep_command(options);
  });
}

const CommandDefinition kSweep(
    "sweep", "Run a scenario for each call that can fail, and under many schedules", declare);

}  // namespace
}  // namespace drydock
