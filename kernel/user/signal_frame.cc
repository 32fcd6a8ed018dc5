// What a signal handler finds on its stack. The layouts are those of <asm/ucontext.h> and
// <asm/sigcontext.h>, which unwinders and handlers read.
#include <algorithm>

#include "kernel/user/calls.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

constexpr unsigned long kHasRestorer = 0x0400'0000;
constexpr size_t kInfoSize = 128;

struct Context32 {
  u32 flags, link;
  u32 stack_base, stack_flags, stack_size;
  u32 trap, error_code, old_mask;
  std::array<u32, 15> r;
  u32 pc, status, fault_address;
  std::array<u64, 16> mask;
  u32 vfp_magic = 0x5646'5001, vfp_size = 288;
  std::array<u64, 32> vectors;
  u32 fp_status;
  std::array<u32, 61> unused;
};
static_assert(sizeof(Context32) == 744);

struct Context64 {
  u64 flags, link;
  u64 stack_base, stack_flags, stack_size;
  std::array<u64, 16> mask;
  alignas(16) u64 fault_address;
  std::array<u64, 32> r;
  u64 pc, status;
  alignas(16) u32 fp_magic = 0x4650'8001;
  u32 fp_size = 528, fp_status, fp_control;
  std::array<u64, 64> vectors;
  std::array<u8, 4096 - 528> unused;
};
static_assert(sizeof(Context64) == 4560);

// The A32 ones are for a handler without and with a siginfo_t.
constexpr std::array<u32, 4> kReturn32{0xe3a0'7077, 0xef00'0000, 0xe3a0'70ad, 0xef00'0000};
constexpr std::array<u32, 2> kReturn64{0xd280'1168, 0xd400'0001};

bool is_fault(const SignalInfo& info) {
  return info.code > 0 && info.code != SI_KERNEL && info.number != SIGCHLD;
}

std::array<u8, kInfoSize> encode(const SignalInfo& info) {
  std::array<s32, kInfoSize / 4> words{info.number, 0, info.code};
  s32* details = &words[user().is_64_bit() ? 4 : 3];
  if (!is_fault(info)) details[0] = info.sender;
  details[1] = info.overrun;
  std::memcpy(is_fault(info) ? details : details + 2, &info.value, long_size());
  return std::bit_cast<std::array<u8, kInfoSize>>(words);
}

template <class Context>
bool push(unsigned long& sp, const SignalInfo& info, unsigned long old_mask) {
  const arm::Registers& registers = user().registers;
  Context context{};
  context.stack_base = user().alternate_stack.base;
  context.stack_size = user().alternate_stack.size;
  context.stack_flags = user().alternate_stack_flags();
  context.mask[0] = old_mask;
  context.fault_address = is_fault(info) ? info.value : 0;
  std::copy_n(registers.r.begin(), context.r.size(), context.r.begin());
  std::copy_n(registers.vectors.begin(), context.vectors.size(), context.vectors.begin());
  context.pc = registers.pc;
  context.status = registers.status;
  context.fp_status = registers.fp_status;
  if constexpr (std::is_same_v<Context, Context64>) context.fp_control = registers.fp_control;
  sp = ALIGN_DOWN(sp - sizeof context, 16);
  return !copy_to_user(reinterpret_cast<void*>(sp), &context, sizeof context);
}

template <class Context>
bool pop(unsigned long address) {
  arm::Registers& registers = user().registers;
  Context context;
  if (copy_from_user(&context, reinterpret_cast<void*>(address), sizeof context)) return false;
  set_blocked_signals(context.mask[0]);
  std::ranges::copy(context.r, registers.r.begin());
  std::ranges::copy(context.vectors, registers.vectors.begin());
  registers.pc = context.pc;
  registers.fp_status = context.fp_status;
  if constexpr (std::is_same_v<Context, Context64>) {
    registers.fp_control = context.fp_control;
    registers.status = context.status;
  } else {
    registers.status =
        (context.status & (arm::kFlagBits | arm::kIfThenBits | arm::kThumb)) | arm::kUserMode;
  }
  return true;
}

}  // namespace

std::span<const u32> signal_return_code(arm::Isa isa) {
  if (isa == arm::Isa::kA64) return kReturn64;
  return kReturn32;
}

void write_signal_info(void* to, const SignalInfo& info) { write_user(to, encode(info)); }

bool enter_handler(const SignalInfo& info, const SignalAction& action, unsigned long old_mask) {
  user_thread& thread = user();
  const bool wide = thread.is_64_bit();
  const bool has_info = wide || action.flags & SA_SIGINFO;
  const auto [base, size] = thread.alternate_stack;
  unsigned long sp =
      action.flags & SA_ONSTACK && !thread.alternate_stack_flags() ? base + size : thread.sp();
  if (!(wide ? push<Context64> : push<Context32>)(sp, info, old_mask)) return false;
  arm::Registers& registers = thread.registers;
  if (has_info) {
    registers.r[2] = sp;
    registers.r[1] = sp -= kInfoSize;
    if (copy_to_user(reinterpret_cast<void*>(sp), encode(info).data(), kInfoSize)) return false;
  }
  const unsigned long own_return =
      space_of(*cpu.current->mm).image.signal_page + (has_info && !wide ? 8 : 0);
  thread.sp() = sp;
  registers.r[0] = info.number;
  registers.r[wide ? arm::kA64Lr : arm::kLr] =
      action.flags & kHasRestorer ? action.restorer : own_return;
  registers.pc = action.handler & ~1UL;
  if (!wide) registers.status = arm::kUserMode | (action.handler & 1 ? arm::kThumb : 0);
  return true;
}

bool leave_handler(bool has_info) {
  return (user().is_64_bit() ? pop<Context64>
                             : pop<Context32>)(user().sp() + (has_info ? kInfoSize : 0));
}

}  // namespace drydock
