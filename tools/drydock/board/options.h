#pragma once

#include "tools/drydock/board/boot.h"

namespace drydock {

// Those of the board's options that mean something with no kernel.
void declare_hardware_options(Command& command, BoardOptions& options);

}  // namespace drydock
