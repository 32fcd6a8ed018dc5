#include "tools/drydock/debug/inspection.h"

#include <fmt/core.h>

#include <charconv>

#include "soc/bytes.h"
#include "soc/error.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/debug/gdb_stub.h"

namespace drydock {
namespace {

namespace arm = soc::arm;

class InstructionTrace : public arm::Inspector {
 public:
  explicit InstructionTrace(OutputFile& output) : output_(output) {}

  void before_instruction(arm::Target& target) override {
    // An endless loop must not fill the disk.
    constexpr size_t kMostLines = 10'000'000;
    if (++lines_ == kMostLines) output_.write("(the rest is left out)\n");
    if (lines_ >= kMostLines) return;
    const uint64_t pc = target.registers().pc;
    const bool thumb = target.isa() == arm::Isa::kA32 && target.registers().status & arm::kThumb;
    std::array<uint8_t, 4> code{};
    target.peek(pc, code);
    const auto first = soc::load<uint16_t>(&code[0]), second = soc::load<uint16_t>(&code[2]);
    const std::string bits = !thumb ? fmt::format("{:04x}{:04x}", second, first)
                             : arm::Instruction::is_wide(first)
                                 ? fmt::format("{:04x} {:04x}", first, second)
                                 : fmt::format("{:04x}", first);
    if (target.thread()) output_.write(fmt::format("[pid {}] ", target.thread()));
    output_.write(fmt::format("{:08x}: {:9}  {}\n", pc, bits,
                              arm::disassemble(target.isa(), thumb, pc, code)));
  }

 private:
  OutputFile& output_;
  size_t lines_ = 0;
};

uint16_t parse_port(std::string_view given) {
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(given.begin(), given.end(), port);
  if (error != std::errc() || end != given.end())
    throw InputError(fmt::format("--gdb-port {}: expected a port from 0 to 65535", given));
  return port;
}

}  // namespace

void declare_inspection_options(Command& command, InspectionOptions& options) {
  command.output("--trace-instructions", options.instructions,
                 "Write each ARM instruction that runs, disassembled");
  command.option(
      "--gdb-port", "PORT",
      [&options](const std::string& given) { options.gdb_port = parse_port(given); },
      "Wait for GDB on this loopback port before the first ARM instruction; 0 picks a port");
}

Inspection::Inspection(const InspectionOptions& options) {
  arm::plug_in_folder = data_folder();
  if (options.gdb_port) inspectors_.push_back(make_gdb_stub(*options.gdb_port));
  if (!options.instructions.empty())
    inspectors_.push_back(
        std::make_unique<InstructionTrace>(instructions_.emplace(options.instructions)));
  for (const auto& each : inspectors_) arm::inspectors.push_back(each.get());
}

void Inspection::finish() {
  arm::inspectors.clear();
  if (instructions_) instructions_->commit();
}

}  // namespace drydock
