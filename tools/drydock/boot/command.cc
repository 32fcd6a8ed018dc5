// `drydock boot`: from reset, through the boot ROM, into a program with no kernel.
#include <fmt/core.h>

#include <algorithm>

#include "soc/boot/rom.h"
#include "soc/cpu/processor.h"
#include "soc/error.h"
#include "soc/log.h"
#include "soc/serial.h"
#include "tools/drydock/board/device_tree.h"
#include "tools/drydock/board/options.h"
#include "tools/drydock/board/sd_image.h"
#include "tools/drydock/boot/flash.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/debug/inspection.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/model/plug_in.h"
#include "tools/drydock/model/register_trace.h"
#include "tools/drydock/report/recorder.h"
#include "tools/drydock/status.h"
#include "tools/drydock/wire/station.h"

namespace drydock {
namespace {

using namespace std::chrono_literals;

// Of the board's options, it has those for the hardware.
struct Options : BoardOptions {
  fs::path image;
  soc::BootDevice device = soc::BootDevice::kSd;
  soc::Time time_limit = 10s;
  bool explain = false;
  fs::path input, pcap;
  InspectionOptions inspection;
};

// UART1 goes to standard output. Once it has spoken, `input` is typed at it.
class SerialConsole {
 public:
  SerialConsole(soc::Board& board, std::string input)
      : port_(soc::find_device<soc::SerialPort>(board)),
        input_(std::move(input)),
        next_key_(board.clock(), [this] { type(); }) {
    if (!port_) return;
    port_->attach_terminal([this](uint8_t character) {
      write_at_once(stdout, std::string(1, static_cast<char>(character)));
      if (!next_key_.armed() && typed_ < input_.size()) next_key_.arm_in(kKeyTime);
    });
  }

 private:
  static constexpr soc::Time kKeyTime = 10ms;

  void type() {
    port_->type(input_[typed_]);
    if (++typed_ < input_.size()) next_key_.arm_in(kKeyTime);
  }

  soc::SerialPort* port_;
  std::string input_;
  size_t typed_ = 0;
  soc::Timer next_key_;
};

std::vector<uint8_t> load_board(const Options& options) {
  std::ranges::for_each(options.models, load_model);
  std::vector<uint8_t> tree = load_device_tree(options.board, options.overlays, {});
  for (const char* compatible : soc::kBootCompatibles) {
    if (!enable_device(tree, compatible))
      throw InputError(fmt::format("device tree: booting needs a node that is \"{}\"", compatible));
  }
  if (options.device == soc::BootDevice::kSd) SdImage::enable_slot(tree);
  return tree;
}

void run_program(soc::SystemBus& bus, soc::PhysAddr entry, soc::Time time_limit) {
  soc::Board& board = bus.board();
  soc::arm::Processor processor(bus, entry);
  std::optional<std::string> ending;  // Empty for a good one.
  board.on_power_off = [&] { ending = ending.value_or(""); };
  board.on_reset = [&](const std::string& why) {
    ending = ending.value_or("the board was reset: " + why);
  };
  soc::Timer limit(board.clock(), [&] {
    ending = ending.value_or(fmt::format(
        "the time limit of {} s has passed, and the program is {} {:#010x}", time_limit / 1.0s,
        processor.is_waiting() ? "waiting for an interrupt before" : "running near",
        processor.pc()));
  });
  limit.arm_at(time_limit);
  try {
    while (!ending && !interrupted) processor.run();
  } catch (const soc::arm::Crash& crash) {
    ending = crash.what();
  }
  if (interrupted) throw Failure("interrupted");
  if (ending != "") throw Failure(ending.value_or(""));
}

void start_board(soc::Board& board, const Options& options, const Recorder& recorder) {
  soc::SystemBus bus(board);
  soc::find_device<soc::BootPins>(board)->strap(options.device);
  const std::unique_ptr<soc::SdMedium> medium =
      fit_medium(bus, options.device, options.image, options.snapshot);
  const SerialConsole console(board, options.input.empty() ? "" : read_file(options.input));
  trace_registers(board, options.traced_nodes);
  recorder.watch_bare_board(board, "boot ROM");

  std::optional<CaptureWriter> recording;
  if (!options.pcap.empty()) recording.emplace(options.pcap);
  std::optional<Link> link;
  std::optional<Station> station;
  if (auto* port = soc::find_device<soc::EthernetInterface>(board))
    station.emplace(link.emplace(board.clock(), port->wire(), Impairments{}, 1,
                                 recording ? &*recording : nullptr));

  soc::PhysAddr entry{};
  try {
    entry = run_boot_rom(bus, *medium, [&](const std::string& step) {
      Recorder::log(step);
      if (options.explain) log(soc::Severity::kInfo, board.clock().now(), "(rom) " + step);
    });
  } catch (const InputError& error) {
    throw InputError(options.image.string() + ": " + error.what());
  }
  Recorder::enter_stage("program");
  Inspection inspection(options.inspection);
  std::optional<Failure> failure;
  try {
    run_program(bus, entry, options.time_limit);
  } catch (const Failure& thrown) {
    failure = thrown;
  }
  for (soc::arm::Inspector* inspector : soc::arm::inspectors)
    inspector->exited(0, failure.has_value() << 8);
  inspection.finish();
  if (recording) recording->commit();
  throw_if_output_lost();
  if (failure) throw Failure(*failure);
}

int boot(const Options& options) {
  std::vector<fs::path> inputs = options.inputs();
  inputs.insert(inputs.end(), {options.image, options.input});
  check_outputs(options.outputs({options.pcap, options.inspection.instructions}), inputs);
  catch_interrupts();
  if (options.verbose) set_log_threshold(soc::Severity::kDebug);
  Recorder recorder(options.recording);
  soc::Board board(load_board(options));
  recorder.during([&] { start_board(board, options, recorder); });
  return kSuccess;
}

soc::BootDevice parse_device(const std::string& given) {
  if (given != "sd" && given != "nor" && given != "nand")
    throw InputError("--from " + given + ": expected sd, nor or nand");
  return given == "sd"    ? soc::BootDevice::kSd
         : given == "nor" ? soc::BootDevice::kNor
                          : soc::BootDevice::kNand;
}

soc::Time parse_time_limit(std::string_view given) {
  const soc::Time limit = parse_time(given).value_or(0s);
  if (limit == 0s)
    throw InputError(fmt::format("--time-limit {}: expected up to ten million seconds", given));
  return limit;
}

void declare(Command& command) {
  static Options options;
  command.text("image", "IMAGE", options.image,
               "An .imx file, or the image of a whole card or flash chip");
  command.require("image");
  command.option(
      "--from", "sd|nor|nand",
      [](const std::string& given) { options.device = parse_device(given); },
      "How the boot pins are set; by default, sd");
  command.flag("--explain", options.explain, "Narrate each step of the boot ROM");
  command.option(
      "--time-limit", "SECONDS",
      [](const std::string& given) { options.time_limit = parse_time_limit(given); },
      "Fail after this much virtual time; by default, 10");
  command.text("--input", "FILE", options.input, "Type this at the UART");
  command.output("--pcap", options.pcap, "Record both directions of the wire");
  declare_inspection_options(command, options.inspection);
  declare_hardware_options(command, options);
  command.runs([] { return boot(options); });
}

const CommandDefinition kBoot("boot", "Start an i.MX image from the boot ROM, on the ARM CPU",
                              declare);

}  // namespace
}  // namespace drydock
