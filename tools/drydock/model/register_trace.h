#pragma once

#include <string>
#include <vector>

namespace drydock {
namespace soc {
class Board;
}

// Logs each access by a driver to a device whose path contains one of `nodes`, with its fields and
// the driver's line. Throws an InputError if one of them matches no model.
void trace_registers(const std::vector<std::string>& nodes);
// The same for every access, on a board that has no kernel.
void trace_registers(const soc::Board& bare, const std::vector<std::string>& nodes);

}  // namespace drydock
