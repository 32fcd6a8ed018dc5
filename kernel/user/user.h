// Tasks that run ARM code in user mode.
#pragma once

#include "kernel/process/process.h"
#include "kernel/sched/scheduler.h"
#include "soc/cpu/core.h"

namespace drydock {

namespace arm = soc::arm;

inline constexpr const char* kKernelRelease = "6.12.0";
inline constexpr unsigned long kStackSize = 8 << 20;
inline constexpr Time kClockTick = 10ms;  // The unit of times() and of /proc.

inline constexpr size_t kLongestHostName = 64;

inline std::string host_name = "drydock";
// For which the CPU has run programs' instructions.
inline Time time_in_programs;

struct user_thread {
  arm::Isa isa = arm::Isa::kA32;
  arm::Registers registers;

  struct AlternateStack {
    unsigned long base = 0, size = 0;
  } alternate_stack;
  // The mask to go back to after a call that waited with another.
  std::optional<unsigned long> saved_mask;
  // Cleared, and woken as a futex, when the thread leaves its address space.
  u32 __user* clear_on_exit = nullptr;
  // Set at that moment too, for a parent that waits in vfork().
  std::shared_ptr<bool> vfork_done;
  std::optional<int> exit_status;
  Time time_run{};

  bool is_64_bit() const { return isa == arm::Isa::kA64; }
  uint64_t& sp() { return registers.r[is_64_bit() ? arm::kA64Sp : arm::kSp]; }
  bool is_on_alternate_stack() { return sp() - alternate_stack.base - 1 < alternate_stack.size; }
  int alternate_stack_flags() {
    return !alternate_stack.size ? SS_DISABLE : is_on_alternate_stack() ? SS_ONSTACK : 0;
  }
};

inline user_thread& user() { return *cpu.current->user; }

// Gives the running task a fresh set of registers, which start at `entry`.
void start_thread(arm::Isa isa, unsigned long entry, unsigned long stack);
// Runs its ARM code until it exits or is killed. Gives the exit status.
int run_user();
// For exit and execve(), while the old address space is still there.
void release_address_space();

// Runs the task's code for about `budget` instructions. After an abort, a signal is pending.
arm::Stop run_on_cpu(uint64_t budget);
void forget_code(unsigned long start, unsigned long end);
// Translated code is trusted while its file keeps its time, so call this on setting that back.
void forget_code_of(const struct inode& node);
// As a debugger reaches memory: whatever its protection, and never registers.
bool access_as_debugger(unsigned long address, std::span<uint8_t> bytes, bool write);

// Points the registers at a handler, having saved them on the user stack. False if that faults.
bool enter_handler(const SignalInfo& info, const SignalAction& action, unsigned long old_mask);
// Undoes that, for sigreturn().
bool leave_handler(bool has_info);
void write_signal_info(void __user* to, const SignalInfo& info);
// The instructions through which a handler returns if the C library has none of its own.
std::span<const u32> signal_return_code(arm::Isa isa);

int wake_futex(const u32 __user* address, int most, u32 bits = ~0U);

}  // namespace drydock
