#include "soc/cpu/system_bus.h"

#include <fmt/core.h>

#include "soc/cpu/register_access.h"
#include "soc/error.h"

namespace drydock::soc {
namespace {

constexpr Time kRegisterTime = 100ns;

}  // namespace

SystemBus::SystemBus(Board& board) : board_(board), ddr_(find_device<DdrController>(board)) {
  if (!ddr_) throw InputError("device tree: the board has no DDR controller");
  board.dram().set_cache_bypass(board.dram().range(), true);
}

SystemBus::Memory SystemBus::memory_at(PhysAddr address) {
  if (kOcram.contains(address)) return {&ocram_[raw(address) - raw(kOcram.start)], true};
  if (nor_ && kNor.contains(address)) return {&nor_[raw(address) - raw(kNor.start)], false};
  if (!board_.dram().range().contains(address)) return {};
  if (const std::string missing = ddr_->missing_step(); !missing.empty())
    throw BusHang(fmt::format("reaches DDR at {:#010x} before its controller is set up: {}",
                              raw(address), missing));
  return {Dram::uncached(address), true};
}

bool SystemBus::access(PhysAddr address, MutableBytes bytes, bool writes) {
  if (const Memory memory = memory_at(address); memory.bytes) {
    if (writes && !memory.writable)
      throw BusHang(
          fmt::format("writes to NOR flash at {:#010x}, which can only be read", raw(address)));
    writes ? copy(bytes, memory.bytes) : copy({memory.bytes, bytes.size()}, bytes.data());
    return true;
  }
  board_.clock().advance(kRegisterTime);
  const Board::Window* window = board_.window_at(address);
  if (!window) return false;
  const BusFault fault = arm::access_registers(*window, address, bytes, writes);
  if (fault == BusFault::kClockGated)
    throw BusHang(fmt::format("accesses {} while its clock is off", name_of(address)));
  return fault == BusFault::kNone;
}

std::string SystemBus::name_of(PhysAddr address) const {
  const std::string text = fmt::format("{:#010x}", raw(address));
  const Board::Window* window = board_.window_at(address);
  const Register* target =
      window ? window->device->register_at(window->offset + raw(address) - raw(window->range.start))
             : nullptr;
  return target ? fmt::format("{} ({} of {})", text, target->name(), window->device->node().name())
                : text;
}

}  // namespace drydock::soc
