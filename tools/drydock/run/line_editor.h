#pragma once

#include <optional>
#include <string>
#include <vector>

namespace drydock {

// Gives each whole word that `start` could become, with the space or slash that follows it.
using Completer = std::vector<std::string> (*)(const std::string& start, bool is_command);

// Reads a line from the terminal, with editing, history and completion. None at the end of input.
std::optional<std::string> edit_line(const std::string& prompt, Completer complete);

}  // namespace drydock
