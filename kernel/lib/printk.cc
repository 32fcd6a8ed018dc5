#include "kernel/lib/printk.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernel/core/cpu.h"
#include "kernel/lib/format.h"
#include "linux/jiffies.h"
#include "linux/printk.h"
#include "soc/log.h"

namespace drydock {
namespace {

using soc::Severity;

std::string open_line;
Severity open_severity;
int chosen_level = 7;

Severity severity_of(char level) {
  return level <= '3'   ? Severity::kError
         : level == '4' ? Severity::kWarning
         : level == '7' ? Severity::kDebug
                        : Severity::kInfo;
}

void end_line() {
  constexpr size_t kLinesKept = 4096;  // About what Linux's 256 KiB hold.
  while (log_buffer().size() >= kLinesKept) log_buffer().pop_front();
  soc::log(open_severity, now(),
           log_buffer().emplace_back(LogLine{now(), std::exchange(open_line, {})}).text);
}

}  // namespace

std::string LogLine::with_time() const {
  return fmt::format("[{:5}.{:06}] {}", time / 1s, time % 1s / 1us, text);
}

std::deque<LogLine>& log_buffer() {
  static std::deque<LogLine> lines;
  return lines;
}

int console_level() { return chosen_level; }

void set_console_level(int level) {
  chosen_level = level;
  soc::set_log_threshold(severity_of(static_cast<char>('0' + std::clamp(level, 1, 8) - 1)));
}

void flush_printk() {
  if (!open_line.empty()) end_line();
}

int vprintk(const char* fmt, va_list args) {
  const std::string formatted = vformat(fmt, args);
  std::string_view text = formatted;
  Severity severity = Severity::kWarning;
  bool continues = false;
  for (; text.size() >= 2 && text[0] == KERN_SOH[0]; text.remove_prefix(2)) {
    if (text[1] == 'c') {
      continues = true;
    } else {
      severity = severity_of(text[1]);
    }
  }
  if (!continues) flush_printk();
  if (!continues || open_line.empty()) open_severity = severity;
  for (const char character : text) {
    if (character == '\n') {
      end_line();
    } else {
      open_line += character;
    }
  }
  return static_cast<int>(text.size());
}

int printk(const char* fmt, ...) {
  va_list arguments;
  va_start(arguments, fmt);
  const int length = vprintk(fmt, arguments);
  va_end(arguments);
  return length;
}

int ___ratelimit(ratelimit_state* state, const char* caller) {
  if (!state->interval) return 1;
  if (!state->begin || time_after(jiffies, state->begin + state->interval)) {
    if (state->missed) pr_warn("%s: %d callbacks suppressed\n", caller, state->missed);
    *state = {state->interval, state->burst, 0, 0, jiffies};
  }
  const bool allowed = state->printed < state->burst;
  ++(allowed ? state->printed : state->missed);
  return allowed;
}

void print_hex_dump(const char* level, const char* prefix, int prefix_type, int rowsize,
                    int groupsize, const void* buf, size_t len, bool ascii) {
  const size_t row_size = rowsize == 32 ? 32 : 16;
  for (size_t offset = 0; offset < len; offset += row_size) {
    const std::string_view row(static_cast<const char*>(buf) + offset,
                               std::min(row_size, len - offset));
    const bool groups_fit =
        (groupsize == 2 || groupsize == 4 || groupsize == 8) && row.size() % groupsize == 0;
    const size_t group = groups_fit ? groupsize : 1;
    std::string line;
    for (size_t i = 0; i < row.size(); i += group) {
      u64 value = 0;
      std::memcpy(&value, &row[i], group);
      line += fmt::format("{}{:0{}x}", i ? " " : "", value, 2 * group);
    }
    if (ascii) {
      line.resize(2 * row_size + row_size / group + 1, ' ');
      for (const char byte : row) line += byte >= ' ' && byte <= '~' ? byte : '.';
    }
    if (prefix_type == DUMP_PREFIX_ADDRESS) {
      printk("%s%s%p: %s\n", level, prefix, static_cast<const char*>(buf) + offset, line.c_str());
    } else {
      printk("%s%s%s%s\n", level, prefix,
             prefix_type ? fmt::format("{:08x}: ", offset).c_str() : "", line.c_str());
    }
  }
}

}  // namespace drydock
