// What arm.so exports. This folder is the only code that knows dynarmic and Capstone.
#pragma once

#include "soc/cpu/core.h"

namespace drydock::soc::arm {

struct PlugIn {
  decltype(&arm::make_core) make_core;
  decltype(&arm::disassemble) disassemble;
};

}  // namespace drydock::soc::arm
