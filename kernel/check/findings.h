// Findings: what a driver did wrong, and at which of its lines. Each is reported once.
#pragma once

#include <string>
#include <vector>

#include "kernel/core/machine.h"
#include "linux/compiler.h"

namespace drydock {

enum class Kind : uint8_t {
  kUseAfterFree,
  kOutOfBounds,
  kBadFree,
  kBadPointer,
  kLeak,
  kStillPending,
  kSleepInAtomic,
  kLockOrder,
  kLockIrqUnsafe,
  kLockMisuse,
  kHang,
  kDmaApi,
  kDmaOwnership,
  kDmaUnmapped,
  kDmaBarrier,
  kClockGated,
  kBadRegister,
  kIrqStorm,
  kNapiMisuse,
  kSkbMisuse,
  kTxStall,
  kKernelWarning,
};

struct Finding {
  std::string kind;
  std::string file;  // Empty if no driver is to blame.
  int line = 0;
  std::string message;
  std::string text;  // All that is printed, but for how to reproduce it.

  bool same_as(const Finding& other) const {
    return kind == other.kind && file == other.file && line == other.line &&
           (line || message == other.message);
  }
};

// These blame the driver line that led to the present call. The formats are printk()'s.
[[gnu::cold]] __printf(2, 3) void report(Kind kind, const char* format, ...);
// For faults after which Linux could not go on either.
[[gnu::cold]] [[noreturn]] __printf(2, 3) void report_fatal(Kind kind, const char* format, ...);

// Blames the line of `code`, such as the start of a callback.
[[gnu::cold]] __printf(3, 4) void report_at(const void* code, Kind kind, const char* format, ...);

const std::vector<Finding>& findings();

// Drops the findings that a user has listed, one to a line, as "FILE:LINE: KIND" or "FILE: KIND".
// Throws an InputError, which cites `name`, for any other line.
void accept_known_findings(const std::string& list, const std::string& name);

// The command line that a finding gives to repeat the run.
inline std::string reproducing_command;

// With the checks off, only a driver's own warnings and the faults that end a run are reported.
inline bool checks_on = true;

}  // namespace drydock
