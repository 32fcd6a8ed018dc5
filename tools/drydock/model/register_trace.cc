#include "tools/drydock/model/register_trace.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "kernel/check/source_line.h"
#include "kernel/core/machine.h"
#include "soc/board.h"
#include "soc/error.h"
#include "soc/log.h"

namespace drydock {
namespace {

std::set<const soc::Device*> traced;

template <bool kByDrivers>
void log_access(const soc::Device& device, const soc::Register& target, uint32_t bits,
                bool is_write) {
  if (!traced.contains(&device)) return;
  const CallChain lines = kByDrivers ? calling_driver_lines() : CallChain{};
  if (kByDrivers && lines.empty()) return;
  const std::string place =
      kByDrivers
          ? fmt::format(" at {}:{}", std::filesystem::path(lines[0].file).filename().string(),
                        lines[0].line)
          : "";
  const std::string fields = target.decode(bits);
  soc::log(soc::Severity::kInfo, device.clock().now(),
           fmt::format("({}) {} {} {:#0{}x}{}{}{}", device.node().name(), target.name(),
                       is_write ? "<-" : "->", bits, 2 + 2 * target.size(),
                       fields.empty() ? "" : " ", fields, place));
}

void trace(const soc::Board& board, const std::vector<std::string>& nodes,
           decltype(soc::Device::on_access) logger) {
  for (const std::string& part : nodes) {
    bool found = false;
    for (const auto& device : board.devices()) {
      if (device->node().path().find(part) == std::string::npos) continue;
      traced.insert(device.get());
      found = true;
    }
    if (!found)
      throw InputError("--trace-registers " + part + ": no modelled node has that in its path");
    soc::Device::on_access = logger;
  }
}

}  // namespace

void trace_registers(const std::vector<std::string>& nodes) {
  trace(board(), nodes, log_access<true>);
}

void trace_registers(const soc::Board& bare, const std::vector<std::string>& nodes) {
  trace(bare, nodes, log_access<false>);
}

}  // namespace drydock
