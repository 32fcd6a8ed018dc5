// From code addresses to lines of a driver's source, by its module's debug information.
// A line in the API's headers is never the answer: its caller in the driver is.
#pragma once

#include <string>
#include <vector>

#include "kernel/check/site.h"

namespace drydock {

struct SourceLine {
  std::string file;
  int line = 0;  // 0 if there is none.
};

// Innermost first. An inlined function has its own line and its caller's.
using CallChain = std::vector<SourceLine>;

CallChain driver_lines_of(const Site& site);

// The driver lines on the present stack. This works in a signal handler too.
CallChain calling_driver_lines();

}  // namespace drydock
