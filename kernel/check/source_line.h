// From code addresses to lines of a driver's source, by its module's debug information.
// A line in the API's headers is never the answer: its caller in the driver is.
#pragma once

#include <string>

namespace drydock {

struct SourceLine {
  std::string file;
  int line = 0;  // 0 if there is none.
};

SourceLine driver_line_of(const void* code);

// The innermost driver line on the present stack.
SourceLine calling_driver_line();

}  // namespace drydock
