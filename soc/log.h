// The one log, shared by the hardware and the kernel. It goes to standard error.
#pragma once

#include <string_view>

#include "soc/clock.h"

namespace drydock::soc {

enum class Severity : uint8_t { kDebug, kInfo, kWarning, kError };

// Writes one line, stamped with virtual time.
void log(Severity severity, Time time, std::string_view line);

// Drops lines below this severity. The default is kInfo.
void set_log_threshold(Severity severity);

}  // namespace drydock::soc
