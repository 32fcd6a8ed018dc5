#include "tools/drydock/replay/replay.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernel/check/findings.h"
#include "kernel/sched/scheduler.h"
#include "kernel/time/time.h"
#include "soc/error.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/replay/far_end.h"
#include "tools/drydock/replay/survey.h"
#include "tools/drydock/run/job.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

// After the last frame, the run ends once the board has been quiet for a while.
constexpr Time kQuiet = 100ms;
constexpr Time kLongestWaitForFates = 1s;
constexpr Time kLongestTail = 10s;

constexpr Time kLongestSetUp = 10s;

// Returns when the script has ended, or has had time to get its server going.
void start_script(const Job& job, std::optional<int>& status) {
  wake_up_process(create_task("script", [&] {
    try {
      status = job.run();
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "drydock: {}\n", error.what());
      status = kFailure;
    }
  }));
  for (const Time deadline = now() + kLongestSetUp; !status && now() < deadline;) sleep_for(kQuiet);
}

void wait_for_quiet(const FarEnd& far_end, const Ledger& ledger) {
  const Time last_frame = now();
  for (bool busy = true; busy && now() < last_frame + kLongestTail;) {
    const uint64_t before = far_end.frames_out();
    sleep_for(kQuiet);
    busy = far_end.frames_out() != before ||
           (!ledger.is_settled() && now() < last_frame + kLongestWaitForFates);
  }
}

std::string table(const std::map<std::string, uint64_t>& counts, uint64_t largest) {
  std::vector<std::pair<std::string, uint64_t>> rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, std::greater(), [](const auto& each) { return each.second; });
  std::string text;
  for (const auto& [name, count] : rows)
    text += fmt::format("  {:>{}}  {}\n", count, std::to_string(largest).size(), name);
  return text;
}

std::string summary(const ReplayResult& result) {
  std::string text = fmt::format(
      "The board was {}{}.\n{} frames in, {} frames out.\n", result.identity.text(),
      result.identity.from_capture ? ", the host that the capture mostly addresses" : "",
      result.frames_in, result.frames_out);
  text += table(result.fates, result.frames_in);
  if (!result.adaptations.empty())
    text += "Adapted for the wire:\n" + table(result.adaptations, result.frames_in);
  if (result.differences) {
    text += result.differences->empty() ? "The board answered as the recorded host did.\n"
                                        : "The board's answers differ from the recorded ones:\n";
    for (const std::string& line : *result.differences) text += "  " + line + "\n";
  }
  if (!findings().empty())
    text += fmt::format("{} finding{}.\n", findings().size(), findings().size() == 1 ? "" : "s");
  return text;
}

// With no code or hardware of the user's, nothing can reach the peripherals.
BoardOptions board_for(const ReplayOptions& options) {
  BoardOptions board = options.board;
  if (options.script.empty() && board.board.empty() && board.overlays.empty() &&
      board.models.empty() && board.modules.empty() && board.parameters.empty())
    board.board = data_folder() / "network.dtb";
  return board;
}

}  // namespace

int replay_command(const ReplayOptions& options) {
  Identity identity = parse_identity(options.ip, options.mac);
  std::vector<fs::path> inputs = options.board.inputs();
  inputs.insert(inputs.end(), {options.capture.path, options.script});
  Feed feed(options.capture);
  check_outputs(options.board.outputs({options.output, options.pcap, options.json}), inputs);
  complete_identity(identity, feed);
  std::optional<Job> job;
  if (!options.script.empty())
    job.emplace(JobOptions{.operands = {options.script}}, options.board).may_wait_for_ever = true;

  catch_interrupts();
  std::optional<Transcript> output;
  std::optional<CaptureWriter> pcap;
  std::optional<OutputFile> json;
  if (!options.output.empty()) output.emplace(options.output);
  if (!options.pcap.empty()) pcap.emplace(options.pcap);
  if (!options.json.empty()) json.emplace(options.json);

  Ledger ledger;
  Comparison comparison;
  // It has sockets, which cannot be closed once the kernel has stopped, so it is never destroyed.
  static FarEnd* const kept = new FarEnd(feed, identity, ledger, Timeline(options.speed),
                                         {output ? &*output : nullptr, pcap ? &*pcap : nullptr,
                                          options.compare ? &comparison : nullptr});
  FarEnd& far_end = *kept;
  std::string trouble;
  std::optional<int> script_status;
  bool finished = false;
  run_board(board_for(options), [&] {
    net_device* dev = __dev_get_by_name(&init_net, "eth0");
    far_end.plug_into(*cpu.clock, wire_of(dev));
    far_end.impair(options.impairments, options.board.seed);
    frame_observer = &ledger;
    trouble = bring_up(dev, identity, true);
    if (job) start_script(*job, script_status);
    far_end.play({.has_stand_in = !job || script_status, .is_verbatim = options.capture.verbatim});
    wait_for_quiet(far_end, ledger);
    finished = true;
  });
  far_end.abandon(!finished);

  frame_observer = nullptr;
  ReplayResult result{identity,
                      far_end.frames_in(),
                      far_end.frames_out(),
                      ledger.close(),
                      {feed.adaptations().begin(), feed.adaptations().end()}};
  if (options.compare) result.differences = comparison.differences();
  if (output) output->commit();
  if (pcap) pcap->commit();
  if (json) {
    json->write(replay_json(result));
    json->commit();
  }
  const bool stdout_is_taken = OutputFile::is_standard_output(options.output) ||
                               OutputFile::is_standard_output(options.json) ||
                               OutputFile::is_standard_output(options.pcap);
  fmt::print(stdout_is_taken ? stderr : stdout, "{}", summary(result));
  throw_if_output_lost();
  if (interrupted) throw Failure("interrupted; the outputs hold the run up to that point");
  if (!feed.damage().empty()) throw InputError(feed.damage());
  if (!trouble.empty()) throw Failure(trouble);
  if (script_status.value_or(0))
    throw Failure(fmt::format("the script exited with status {}", *script_status));
  return result.differences && !result.differences->empty() ? kFailure : kSuccess;
}

}  // namespace drydock
