// What the i.MX6UL's boot ROM does between reset and a program's first instruction.
#pragma once

#include <functional>

#include "soc/boot/hardware.h"
#include "soc/cpu/system_bus.h"
#include "soc/sd_card.h"

namespace drydock::soc {

// Where a device keeps its IVT.
constexpr uint32_t ivt_offset(BootDevice device) {
  return device == BootDevice::kNor ? 0x1000 : 0x400;
}

// Boots from the device that the pins choose, which holds `medium`, and gives the entry point.
// `narrate` is told of each step. Throws an InputError for an image that the ROM would refuse.
PhysAddr run_boot_rom(SystemBus& bus, SdMedium& medium,
                      const std::function<void(const std::string&)>& narrate);

}  // namespace drydock::soc
