#include <dynarmic/interface/A32/a32.h>
#include <dynarmic/interface/A32/coprocessor.h>

#include <algorithm>

#include "soc/cpu/plug_in/a32_decode.h"
#include "soc/cpu/plug_in/jit_core.h"

namespace drydock::soc::arm {
namespace {

namespace A32 = Dynarmic::A32;

// Undefined instructions. The last is undefined whatever its second half.
constexpr uint32_t kArmTrap = 0xe7f0'00f0;
constexpr uint16_t kNarrowTrap = 0xde00, kWideTrap = 0xf870;

// Gets only the few instructions that must_trap() lets through.
class UserCp15 : public A32::Coprocessor {
 public:
  using Reg = A32::CoprocReg;

  uint32_t thread_id = 0;
  uint32_t read_only_thread_id = 0;

  CallbackOrAccessOneWord CompileSendOneWord(bool, unsigned, Reg crn, Reg, unsigned) override {
    return crn == Reg::C13 ? &thread_id : &barrier_;
  }
  CallbackOrAccessOneWord CompileGetOneWord(bool, unsigned, Reg, Reg, unsigned opc2) override {
    return opc2 == 2 ? &thread_id : &read_only_thread_id;
  }
  std::optional<Callback> CompileInternalOperation(bool, unsigned, Reg, Reg, Reg,
                                                   unsigned) override {
    return {};
  }
  CallbackOrAccessTwoWords CompileSendTwoWords(bool, unsigned, Reg) override { return {}; }
  CallbackOrAccessTwoWords CompileGetTwoWords(bool, unsigned, Reg) override { return {}; }
  std::optional<Callback> CompileLoadWords(bool, bool, Reg, std::optional<uint8_t>) override {
    return {};
  }
  std::optional<Callback> CompileStoreWords(bool, bool, Reg, std::optional<uint8_t>) override {
    return {};
  }

 private:
  uint32_t barrier_ = 0;
};

class A32Core : public JitCore<A32::Jit, A32::UserCallbacks, uint32_t> {
 public:
  A32Core(const CoreOptions& options, Bus& bus)
      : JitCore(options, bus), privileged_(options.privileged) {
    auto config = shared_config<A32::UserConfig>();
    config.page_table = reinterpret_cast<decltype(config.page_table)>(direct());
    config.arch_version = A32::ArchVersion::v7;
    config.coprocessors[15] = cp15_;
    config.hook_hint_instructions = privileged_;
    jit_.emplace(config);
  }

  Stop run(Registers& registers, uint64_t budget) override {
    registers.pc &= registers.status & kThumb ? ~1U : ~3U;
    std::copy_n(registers.r.begin(), 15, jit_->Regs().begin());
    jit_->Regs()[15] = registers.pc;
    jit_->SetCpsr(registers.status);
    std::memcpy(jit_->ExtRegs().data(), registers.vectors.data(), sizeof jit_->ExtRegs());
    jit_->SetFpscr(registers.fp_status);
    cp15_->thread_id = registers.thread_id;
    cp15_->read_only_thread_id = registers.read_only_thread_id;
    execute(budget);
    std::copy_n(jit_->Regs().begin(), 15, registers.r.begin());
    registers.pc = jit_->Regs()[15];
    registers.status = jit_->Cpsr();
    std::memcpy(registers.vectors.data(), jit_->ExtRegs().data(), sizeof jit_->ExtRegs());
    registers.fp_status = jit_->Fpscr();
    registers.thread_id = cp15_->thread_id;
    make_precise(registers);
    return stop_;
  }

  Instruction instruction_at(const Registers& registers) override {
    return registers.status & kThumb ? thumb_at(registers.pc)
                                     : Instruction{fetch<uint32_t>(registers.pc).value_or(0)};
  }

  // Code nearby may have had a constant from this range folded into it.
  void forget_code(uint64_t address, uint64_t size) override {
    const uint64_t start = address - std::min(address, kPageSize);
    jit_->InvalidateCacheRange(start, std::min(address + size + kPageSize, 1UL << 32) - start);
  }

 private:
  void make_precise(Registers& registers) {
    if (stop_.reason == Stop::kAbort && stop_.use != Use::kExecute) {
      undo_write_back(instruction_at(registers), registers);
    } else if (stop_.reason == Stop::kUndefined && !(registers.status & kThumb) &&
               !condition_holds(instruction_at(registers), registers.status)) {
      stop_.reason = Stop::kBudget;
      registers.pc += 4;
    }
  }

  Instruction thumb_at(uint32_t at) {
    const uint16_t first = fetch<uint16_t>(at).value_or(0);
    if (!Instruction::is_wide(first)) return {first, 2, true};
    return {uint32_t{first} << 16 | fetch<uint16_t>(at + 2).value_or(0), 4, true};
  }

  // While a block is being translated, the pc is at its start.
  bool starts_instruction(uint32_t at) {
    uint32_t start = jit_->Regs()[15];
    while (start < at) start += thumb_at(start).size;
    return start == at;
  }

  uint16_t screen_thumb(uint32_t at, uint16_t half) {
    // Only a few first halves can trap. The others must not make the next page be fetched.
    const bool may_trap = half >> 8 == 0xb6 || (Instruction::is_wide(half) && half >> 11 != 0x1e) ||
                          half >> 8 == 0xf3;
    if (!may_trap || !must_trap(thumb_at(at), privileged_) || !starts_instruction(at)) return half;
    return Instruction::is_wide(half) ? kWideTrap : kNarrowTrap;
  }

  std::optional<uint32_t> MemoryReadCode(uint32_t at) override {
    const std::optional<uint32_t> word = fetch<uint32_t>(at & ~3U);
    if (!word) return word;
    if (!(jit_->Cpsr() & kThumb)) return must_trap({*word}, privileged_) ? kArmTrap : *word;
    return screen_thumb(at, *word) | uint32_t{screen_thumb(at + 2, *word >> 16)} << 16;
  }

  bool IsReadOnlyMemory(uint32_t at) override {
    return !abort_ && at - jit_->Regs()[15] + kPageSize < 2 * kPageSize &&
           at % kPageSize <= kPageSize - 8 && bus_.is_constant(at);
  }

  void InterpreterFallback(uint32_t pc, size_t /*count*/) override {
    ExceptionRaised(pc, A32::Exception::UndefinedInstruction);
  }

  void ExceptionRaised(uint32_t pc, A32::Exception exception) override {
    using enum A32::Exception;
    if (exception == WaitForInterrupt) return stop(Stop::kWait);
    if (exception > DecodeError && exception != Breakpoint && exception != NoExecuteFault) return;
    if (exception == NoExecuteFault) jit_->InvalidateCacheRange(pc, 2);  // It may be mapped later.
    jit_->Regs()[15] = pc;
    stop_.use = Use::kExecute;
    stop_.address = exception == NoExecuteFault && fetch<uint16_t>(pc) ? pc + 2 : pc;
    stop(exception == Breakpoint       ? Stop::kBreakpoint
         : exception == NoExecuteFault ? Stop::kAbort
                                       : Stop::kUndefined);
  }

  bool privileged_;
  std::shared_ptr<UserCp15> cp15_ = std::make_shared<UserCp15>();
};

}  // namespace

std::unique_ptr<Core> make_a32_core(const CoreOptions& options, Bus& bus) {
  return std::make_unique<A32Core>(options, bus);
}

}  // namespace drydock::soc::arm
