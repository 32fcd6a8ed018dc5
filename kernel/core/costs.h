// What the CPU's work costs in virtual time. The figures are fixed and of the right order for a
// 528 MHz Cortex-A7; they are not cycle accurate. docs/board.md lists them.
#pragma once

#include "soc/clock.h"

namespace drydock {

using soc::Time;
using namespace std::chrono_literals;

namespace cost {
inline constexpr Time kLoopTurn = 10ns;
inline constexpr Time kApiCall = 20ns;
inline constexpr Time kRegisterAccess = 100ns;
inline constexpr Time kRelax = 100ns;
inline constexpr Time kInterruptEntry = 500ns;
inline constexpr Time kTaskSwitch = 1us;
}  // namespace cost

}  // namespace drydock
