#include "tools/drydock/replay/replay.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "kernel/check/findings.h"
#include "kernel/sched/scheduler.h"
#include "kernel/time/time.h"
#include "net/ipv4/ipv4.h"
#include "soc/error.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/replay/far_end.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

// After the last frame, the run ends once the board has been quiet for a while.
constexpr Time kQuiet = 100ms;
constexpr Time kLongestWaitForFates = 1s;
constexpr Time kLongestTail = 10s;

// Returns why the port cannot be used, or "".
std::string bring_up(net_device* dev, const Identity& identity) {
  if (!dev) return "no driver has registered eth0";
  {
    const RtnlLock lock;
    sockaddr address{ARPHRD_ETHER};
    std::ranges::copy(identity.mac, address.sa_data);
    if (!std::ranges::equal(identity.mac, std::span(dev->dev_addr, ETH_ALEN))) {
      // A driver that cannot change its address will still take the new one when it is opened.
      const int error = dev_set_mac_address(dev, &address, nullptr);
      if (error == -EOPNOTSUPP) dev_addr_set(dev, identity.mac.data());
      if (error && error != -EOPNOTSUPP)
        return fmt::format("eth0 refused its address: {}", std::strerror(-error));
    }
    add_address(*dev, identity.ip, identity.prefix);
    // Every host of the capture is taken to be on the link, whatever its subnet.
    add_route(*dev, 0, 0);
    if (const int error = dev_open(dev, nullptr))
      return fmt::format("eth0 did not open: {}", std::strerror(-error));
  }
  return wait_for_link(*dev) ? "" : "eth0 has no link";
}

void play_to_the_end(FarEnd& far_end, const Ledger& ledger) {
  bool ended = false;
  far_end.play([&ended, player = cpu.current] {
    ended = true;
    wake_up_process(player);
  });
  while (!ended) {
    set_current_state(TASK_IDLE);
    schedule();
  }
  const Time last_frame = now();
  for (bool busy = true; busy && now() < last_frame + kLongestTail;) {
    const uint64_t before = far_end.frames_out();
    sleep_for(kQuiet);
    busy = far_end.frames_out() != before ||
           (!ledger.is_settled() && now() < last_frame + kLongestWaitForFates);
  }
}

std::string summary(const ReplayResult& result) {
  std::string text = fmt::format(
      "The board was {} at {}{}.\n{} frames in, {} frames out.\n", result.identity.ip_text(),
      result.identity.mac_text(),
      result.identity.from_capture ? ", the host that the capture mostly addresses" : "",
      result.frames_in, result.frames_out);
  std::vector<std::pair<std::string, uint64_t>> fates(result.fates.begin(), result.fates.end());
  std::ranges::stable_sort(fates, std::greater(), [](const auto& each) { return each.second; });
  for (const auto& [fate, count] : fates)
    text += fmt::format("  {:>{}}  {}\n", count, std::to_string(result.frames_in).size(), fate);
  if (!findings().empty())
    text += fmt::format("{} finding{}.\n", findings().size(), findings().size() == 1 ? "" : "s");
  return text;
}

}  // namespace

int replay_command(const ReplayOptions& options) {
  Identity identity = parse_identity(options.ip, options.mac);
  std::vector<fs::path> inputs = options.board.inputs();
  inputs.push_back(options.capture);
  CaptureReader capture(options.capture);
  check_outputs({options.output, options.json}, inputs);
  complete_identity(identity, capture);

  catch_interrupts();
  std::optional<CaptureWriter> output;
  std::optional<OutputFile> json;
  if (!options.output.empty()) output.emplace(options.output);
  if (!options.json.empty()) json.emplace(options.json);

  Ledger ledger;
  FarEnd far_end(capture, output ? &*output : nullptr, identity, ledger);
  std::string trouble;
  bool finished = false;
  run_board(options.board, [&] {
    net_device* dev = __dev_get_by_name(&init_net, "eth0");
    far_end.plug_into(*cpu.clock, wire_of(dev));
    frame_observer = &ledger;
    trouble = bring_up(dev, identity);
    play_to_the_end(far_end, ledger);
    finished = true;
  });
  if (!finished) far_end.abandon();

  const ReplayResult result{identity, far_end.frames_in(), far_end.frames_out(), ledger.fates()};
  if (output) output->commit();
  if (json) {
    json->write(replay_json(result));
    json->commit();
  }
  const bool stdout_is_taken = OutputFile::is_standard_output(options.output) ||
                               OutputFile::is_standard_output(options.json);
  fmt::print(stdout_is_taken ? stderr : stdout, "{}", summary(result));
  if (interrupted) throw Failure("interrupted; the outputs hold the run up to that point");
  if (!capture.damage().empty()) throw InputError(capture.damage());
  if (!trouble.empty()) throw Failure(trouble);
  return kSuccess;
}

}  // namespace drydock
