#pragma once

#include "soc/cpu/system_bus.h"
#include "soc/sd_card.h"
#include "tools/drydock/host/files.h"

namespace drydock {

// Gives the board the device, with the file on it. A file that starts with an IVT is put where that
// belongs; any other is the whole device. Only a whole card is ever written back.
std::unique_ptr<soc::SdMedium> fit_medium(soc::SystemBus& bus, soc::BootDevice device,
                                          const fs::path& file, bool snapshot);

}  // namespace drydock
