#include "kernel/check/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "kernel/check/report.h"
#include "kernel/check/source_line.h"
#include "kernel/core/cpu.h"
#include "kernel/core/trace_events.h"
#include "kernel/lib/format.h"
#include "kernel/lib/printk.h"
#include "linux/bug.h"
#include "linux/refcount.h"
#include "linux/sched.h"
#include "soc/error.h"

namespace drydock {
namespace {

struct KindText {
  std::string_view name;
  std::string_view hint;
};

constexpr auto kKinds = std::to_array<KindText>({
    {"use-after-free", "take what you need from an object before you free it or hand it on"},
    {"out-of-bounds", "check the index or the length against the size of the object"},
    {"bad-free", "free each object once, by its own pointer, with its allocator's function"},
    {"bad-pointer", "test for NULL or IS_ERR(); use readl() for __iomem, copy_*_user() for __user"},
    {"leak", "undo this on every path out, in the reverse order of setting up"},
    {"still-pending", "stop it first, with the function that waits, such as cancel_work_sync()"},
    {"sleep-in-atomic", "use GFP_ATOMIC or udelay(), or move the call to a work item"},
    {"lock-order", "take these locks in the same order everywhere"},
    {"lock-irq-unsafe", "use spin_lock_irqsave() against hard interrupts, _bh() against soft ones"},
    {"lock-misuse", "initialise a lock, and pair each lock with one unlock on every path"},
    {"hang", "make sure that something can end the wait, and give it a timeout"},
    {"dma-api", "check each mapping, and sync and unmap it with the arguments that made it"},
    {"dma-ownership", "sync a buffer for the CPU before using it, and for the device afterwards"},
    {"dma-unmapped", "give the device only mapped addresses, and stop it before unmapping them"},
    {"dma-barrier", "put dma_wmb() before the ownership bit, and ring a doorbell with writel()"},
    {"clock-gated", "keep the block's clock enabled around every access"},
    {"bad-register", "check the offset and the width against the reference manual"},
    {"irq-storm", "clear or mask the event in the device before the handler returns"},
    {"napi-misuse", "complete only below the budget, and pair napi_enable() with napi_disable()"},
    {"skb-misuse", "check lengths against the room that the sk_buff has"},
    {"tx-stall", "call netif_wake_queue() when completed packets have made room"},
    {"kernel-warning", "the message names the rule that was broken"},
});
static_assert(kKinds.size() == static_cast<size_t>(Kind::kKernelWarning) + 1);

constexpr size_t kMostCallers = 4;

struct Known {
  std::string kind;
  std::string file;  // The end of the path.
  int line;          // 0 for any.

  bool covers(const Finding& finding) const {
    return kind == finding.kind && (!line || line == finding.line) &&
           ("/" + finding.file).ends_with("/" + file);
  }
};

std::vector<Finding> reported;
std::vector<Known> known;

// As a compiler would put it, with the line's text if the source is still there.
std::string cite(const SourceLine& place, std::string_view label, std::string_view message) {
  if (!place.line) return fmt::format("{}: {}\n", label, message);
  std::string text = fmt::format("{}:{}: {}: {}\n", place.file, place.line, label, message);
  std::ifstream source(place.file);
  std::string line;
  for (int i = 0; i < place.line; ++i) std::getline(source, line);
  if (source && line.ends_with('\r')) line.pop_back();
  return source ? text + fmt::format("{:5} | {}\n", place.line, line) : text;
}

std::string context() {
  const std::string where = cpu.preempt_count & HARDIRQ_MASK ? "a hard interrupt"
                            : cpu.preempt_count & SOFTIRQ_OFFSET
                                ? "a soft interrupt"
                                : fmt::format("task {}", cpu.current->comm);
  return fmt::format("  found in {}, at {}.{:06} s\n", where, now() / 1s, now() % 1s / 1us);
}

void record(Kind kind, CallChain chain, Notes notes, std::string message) {
  for (const Note& note : notes) {
    if (chain.empty()) chain = driver_lines_of(note.site);
  }
  if (message.ends_with('\n')) message.pop_back();
  const KindText& about = kKinds[static_cast<size_t>(kind)];
  const SourceLine place = chain.empty() ? SourceLine() : chain.front();
  Finding finding{std::string(about.name), place.file, place.line, std::move(message)};
  if (std::ranges::any_of(reported, [&](const Finding& each) { return each.same_as(finding); }) ||
      std::ranges::any_of(known, [&](const Known& each) { return each.covers(finding); }))
    return;

  finding.text = cite(place, finding.kind, finding.message);
  for (size_t i = 1; i < std::min(chain.size(), kMostCallers + 1); ++i)
    finding.text += cite(chain[i], "note", "called from here");
  for (const Note& note : notes) {
    if (const CallChain lines = driver_lines_of(note.site); !lines.empty())
      finding.text += cite(lines.front(), "note", note.what);
  }
  finding.text += fmt::format("{}  hint: {}\n", context(), about.hint);
  flush_printk();
  std::fputs(finding.text.c_str(), stderr);
  if (!reproducing_command.empty())
    std::fprintf(stderr, "  reproduce: %s\n", reproducing_command.c_str());
  reported.push_back(std::move(finding));
  notify(event::Found{});
}

}  // namespace

void report(Kind kind, const char* format, ...) {
  if (!checks_on && kind != Kind::kKernelWarning) return;
  record(kind, calling_driver_lines(), {}, FORMAT_ARGUMENTS(format));
}

void report(Kind kind, Notes notes, const char* format, ...) {
  if (checks_on) record(kind, calling_driver_lines(), notes, FORMAT_ARGUMENTS(format));
}

void report_fatal(Kind kind, const char* format, ...) {
  known.clear();  // A run that ends here must say why.
  record(kind, calling_driver_lines(), {}, FORMAT_ARGUMENTS(format));
  halt();
}

void report_at(const void* code, Kind kind, const char* format, ...) {
  if (checks_on) record(kind, driver_lines_of(Site::of(code)), {}, FORMAT_ARGUMENTS(format));
}

void report_at(const Site& site, Kind kind, Notes notes, const char* format, ...) {
  if (checks_on) record(kind, driver_lines_of(site), notes, FORMAT_ARGUMENTS(format));
}

const std::vector<Finding>& findings() { return reported; }

void accept_known_findings(const std::string& list, const std::string& name) {
  std::istringstream lines(list);
  int number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    line.erase(std::min(line.find('#'), line.size()));
    line.erase(line.find_last_not_of(" \t") + 1);
    if (line.empty()) continue;
    const size_t last = line.rfind(": ");
    Known entry{last == std::string::npos ? "" : line.substr(last + 2), line.substr(0, last), 0};
    if (!std::ranges::count(kKinds, entry.kind, &KindText::name)) {
      throw InputError(
          fmt::format("{}:{}: expected 'FILE:LINE: KIND' or 'FILE: KIND', with a kind of finding",
                      name, number));
    }
    const size_t colon = entry.file.find_last_not_of("0123456789");
    if (colon != std::string::npos && entry.file[colon] == ':') {
      entry.line = std::atoi(&entry.file[colon + 1]);
      entry.file.erase(colon);
    }
    if (entry.file.starts_with('/')) entry.file.erase(0, 1);
    known.push_back(entry);
  }
}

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
