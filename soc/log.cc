#include "soc/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>

namespace drydock::soc {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("board", std::make_shared<spdlog::sinks::stderr_sink_st>());
    made.set_pattern("%v");  // The default pattern would let host time into the output.
    return made;
  }();
  return instance;
}

spdlog::level::level_enum level_of(Severity severity) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err};
  return kLevels[static_cast<size_t>(severity)];
}

}  // namespace

void log(Severity severity, Time time, std::string_view line) {
  logger().log(level_of(severity), "[{:5}.{:06}] {}", time / 1s, time % 1s / 1us, line);
}

void set_log_threshold(Severity severity) { logger().set_level(level_of(severity)); }

}  // namespace drydock::soc
