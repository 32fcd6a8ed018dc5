#include "tools/drydock/run/run.h"

#include "kernel/user/trace.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/run/console.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

int run_command(const RunOptions& options) {
  std::vector<fs::path> inputs = options.board.inputs();
  inputs.insert(inputs.end(), options.job.operands.begin(), options.job.operands.end());
  check_outputs(options.board.outputs({options.json, options.call_trace,
                                       options.inspection.instructions, options.network.pcap}),
                inputs);
  catch_interrupts();
  Job job(options.job, options.board);
  std::optional<OutputFile> json;
  if (!options.json.empty()) json.emplace(options.json);
  Network network(options.network, options.board.seed);
  job.may_wait_for_ever = !options.network.tap.empty();
  Inspection inspection(options.inspection);
  std::optional<OutputFile> calls;
  if (!options.call_trace.empty())
    call_trace = [&file = calls.emplace(options.call_trace),
                  mixed =
                      OutputFile::is_standard_output(options.call_trace)](const std::string& line) {
      file.write(line);
      if (mixed) file.flush();
    };
  const ConsoleGuard console;
  std::optional<int> status;
  run_board(options.board, [&] {
    // The script may be there to find out why, or may not need the network at all.
    if (const std::string trouble = network.start(); !trouble.empty())
      std::fprintf(stderr, "drydock: %s\n", trouble.c_str());
    status = job.run();
  });
  inspection.finish();
  if (calls) calls->commit();
  network.finish();
  if (json) {
    json->write(run_json(status));
    json->commit();
  }
  throw_if_output_lost();
  if (interrupted) throw Failure("interrupted");
  return status == 0 ? kSuccess : kFailure;
}

void declare(Command& command) {
  static RunOptions options;
  declare_job_options(command, options.job);
  command.output("--json", options.json, "Write the result as JSON");
  command.output("--strace", options.call_trace, "Write each system call that ARM programs make");
  declare_inspection_options(command, options.inspection);
  declare_network_options(command, options.network);
  declare_board_options(command, options.board);
  command.runs([] { return run_command(options); });
}

const CommandDefinition kRun("run", "Boot the board and run a script, or open a console", declare);

}  // namespace
}  // namespace drydock
