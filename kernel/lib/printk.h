#pragma once

#include <deque>
#include <string>

#include "kernel/core/costs.h"

namespace drydock {

// Logs a line that is still waiting for its newline.
void flush_printk();

struct LogLine {
  Time time;
  std::string text;

  // As dmesg shows it.
  std::string with_time() const;
};

// The latest lines that were printed, of every level.
std::deque<LogLine>& log_buffer();

// Only messages that are more urgent than `level` go to the host's log.
void set_console_level(int level);
int console_level();

}  // namespace drydock
