#include "kernel/check/findings.h"

#include <algorithm>
#include <array>

#include "kernel/check/source_line.h"
#include "kernel/lib/format.h"
#include "linux/bug.h"
#include "linux/refcount.h"

namespace drydock {
namespace {

constexpr std::array kKindNames{
    "use-after-free", "out-of-bounds",   "bad-free",      "bad-pointer",     "leak",
    "still-pending",  "sleep-in-atomic", "lock-order",    "lock-irq-unsafe", "lock-misuse",
    "hang",           "dma-api",         "dma-ownership", "dma-unmapped",    "dma-barrier",
    "clock-gated",    "bad-register",    "irq-storm",     "napi-misuse",     "skb-misuse",
    "tx-stall",       "kernel-warning"};
static_assert(kKindNames.size() == static_cast<size_t>(Kind::kKernelWarning) + 1);

std::vector<Finding> reported;

void record(Kind kind, SourceLine place, std::string message) {
  if (message.ends_with('\n')) message.pop_back();
  Finding finding{kKindNames[static_cast<size_t>(kind)], std::move(place.file), place.line,
                  std::move(message)};
  const bool known = std::ranges::any_of(reported, [&](const Finding& other) {
    return other.kind == finding.kind && other.file == finding.file && other.line == finding.line &&
           (other.line || other.message == finding.message);
  });
  if (known) return;
  const std::string where =
      finding.line ? finding.file + ":" + std::to_string(finding.line) + ": " : "";
  pr_err("%s%s: %s\n", where.c_str(), finding.kind.c_str(), finding.message.c_str());
  reported.push_back(std::move(finding));
}

}  // namespace

void report(Kind kind, const char* format, ...) {
  if (!checks_on && kind != Kind::kKernelWarning) return;
  record(kind, calling_driver_line(), FORMAT_ARGUMENTS(format));
}

void report_fatal(Kind kind, const char* format, ...) {
  record(kind, calling_driver_line(), FORMAT_ARGUMENTS(format));
  halt();
}

void report_at(const void* code, Kind kind, const char* format, ...) {
  if (checks_on) record(kind, driver_line_of(code), FORMAT_ARGUMENTS(format));
}

const std::vector<Finding>& findings() { return reported; }

void __warn(const char* fmt, ...) {
  report(Kind::kKernelWarning, "%s", FORMAT_ARGUMENTS(fmt).c_str());
}

void panic(const char* fmt, ...) {
  report_fatal(Kind::kKernelWarning, "%s", FORMAT_ARGUMENTS(fmt).c_str());
}

void __refcount_misused(refcount_t* r, const char* how) {
  const bool was_pinned = atomic_xchg(&r->refs, REFCOUNT_SATURATED) < REFCOUNT_SATURATED / 2;
  if (!was_pinned) report(Kind::kKernelWarning, "refcount_t: %s", how);
}

}  // namespace drydock
