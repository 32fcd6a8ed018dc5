#pragma once

#include "soc/cpu/inspector.h"

namespace drydock {

// Lets GDB control the bare-metal program, or the first process to run ARM code. GDB sees that
// process's threads as one. Virtual time stands still while it has control.
std::unique_ptr<soc::arm::Inspector> make_gdb_stub(uint16_t port);

}  // namespace drydock
