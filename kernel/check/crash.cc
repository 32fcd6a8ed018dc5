// Turns a fault of the host's CPU into a finding, and ends the run in good order.
#include <ucontext.h>

#include <array>
#include <csignal>

#include "kernel/check/checkers.h"
#include "kernel/check/shadow.h"
#include "kernel/mm/memory.h"
#include "soc/host_memory.h"

namespace drydock {
namespace {

constexpr std::array kSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL};
constexpr size_t kHandlerStackSize = 1 << 20;
constexpr uintptr_t kNullReach = 0x8000;
constexpr uintptr_t kEndOfUserSpace = 0x7f00'0000;
constexpr uintptr_t kStackReach = 256 << 10;

std::array<struct sigaction, kSignals.size()> earlier;

[[noreturn]] void report_bad_address(const siginfo_t& info, greg_t* registers) {
  const auto address = reinterpret_cast<uintptr_t>(info.si_addr);
  // The CPU does not say which address was not canonical. An error pointer's shadow is not.
  if (info.si_code == SI_KERNEL)
    report_fatal(Kind::kBadPointer, "dereferences an ERR_PTR() or a wild pointer");
  if (address == static_cast<uintptr_t>(registers[REG_RIP])) {
    // There is nothing to unwind from, so step back into the call.
    registers[REG_RIP] = *reinterpret_cast<greg_t*>(registers[REG_RSP]) - 1;
    registers[REG_RSP] += sizeof(greg_t);
    report_fatal(Kind::kBadPointer, "calls a function through %s",
                 address ? "a wild pointer, or one in an unloaded module" : "a NULL pointer");
  }
  if (address < kNullReach)
    report_fatal(Kind::kBadPointer, "dereferences a NULL pointer, at offset %lu", address);
  if (address < kEndOfUserSpace)
    report_fatal(Kind::kBadPointer, "dereferences a __user pointer, or NULL at a large offset");
  if (address > -kNullReach) report_fatal(Kind::kBadPointer, "dereferences an ERR_PTR()");
  if (address - registers[REG_RSP] + kStackReach < 2 * kStackReach)
    report_fatal(Kind::kOutOfBounds, "overflows its stack");
  report_fatal(Kind::kBadPointer, "%s",
               is_iomem_pointer(info.si_addr) ? "dereferences an __iomem pointer"
               : info.si_code == SEGV_ACCERR  ? "writes to memory that is read-only"
                                              : "dereferences a wild pointer");
}

void on_fault(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSEGV && shadow::map_after_fault(info->si_addr)) return;
  static bool reporting = false;
  if (std::exchange(reporting, true)) return stop_catching_crashes();
  if (signal == SIGFPE) report_fatal(Kind::kKernelWarning, "divides by zero");
  if (signal == SIGILL) report_fatal(Kind::kKernelWarning, "reaches code that cannot be reached");
  report_bad_address(*info, static_cast<ucontext_t*>(context)->uc_mcontext.gregs);
}

}  // namespace

void catch_crashes() {
  static const soc::HostMemory memory(0, kHandlerStackSize);
  const stack_t stack{.ss_sp = memory.data(), .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  // The handler leaves by halt(), which would not unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &earlier[i]);
}

void stop_catching_crashes() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &earlier[i], nullptr);
}

}  // namespace drydock
