// The little decoding of A32 that is needed to work round dynarmic.
#pragma once

#include "soc/cpu/core.h"

namespace drydock::soc::arm {

// Whether dynarmic would ignore it, misread it or abort the host, so that it must never see it.
bool must_trap(const Instruction& instruction, bool privileged);
// Whether the flags let an ARM instruction run.
bool condition_holds(const Instruction& instruction, uint32_t status);
// dynarmic updates the base register of some loads and stores before the access that may abort.
void undo_write_back(const Instruction& instruction, Registers& registers);

}  // namespace drydock::soc::arm
