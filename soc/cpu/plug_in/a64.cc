#include <dynarmic/interface/A64/a64.h>

#include "soc/cpu/plug_in/jit_core.h"

namespace drydock::soc::arm {
namespace {

namespace A64 = Dynarmic::A64;

class A64Core : public JitCore<A64::Jit, A64::UserCallbacks, uint64_t> {
 public:
  A64Core(const CoreOptions& options, Bus& bus) : JitCore(options, bus) {
    auto config = shared_config<A64::UserConfig>();
    config.page_table = reinterpret_cast<void**>(direct());
    config.page_table_address_space_bits = 32;
    config.silently_mirror_page_table = false;
    config.tpidr_el0 = &thread_id_;
    config.tpidrro_el0 = &read_only_thread_id_;
    config.cntfrq_el0 = 1s / kInstructionTime;
    config.define_unpredictable_behaviour = true;
    jit_.emplace(config);
  }

  Stop run(Registers& registers, uint64_t budget) override {
    jit_->SetRegisters(load<std::array<uint64_t, 31>>(registers.r.data()));
    jit_->SetSP(registers.r[kA64Sp]);
    jit_->SetPC(registers.pc);
    jit_->SetPstate(registers.status);
    jit_->SetVectors(load<std::array<A64::Vector, 32>>(registers.vectors.data()));
    jit_->SetFpcr(registers.fp_control);
    jit_->SetFpsr(registers.fp_status);
    thread_id_ = registers.thread_id;
    execute(budget);
    store(registers.r.data(), jit_->GetRegisters());
    registers.r[kA64Sp] = jit_->GetSP();
    registers.pc = jit_->GetPC();
    registers.status = jit_->GetPstate();
    store(registers.vectors.data(), jit_->GetVectors());
    registers.fp_control = jit_->GetFpcr();
    registers.fp_status = jit_->GetFpsr();
    registers.thread_id = thread_id_;

    return stop_;
  }

  Instruction instruction_at(const Registers& registers) override {
    return {fetch<uint32_t>(registers.pc).value_or(0)};
  }

  void forget_code(uint64_t address, uint64_t size) override {
    jit_->InvalidateCacheRange(address, size);
  }

 private:
  std::optional<uint32_t> MemoryReadCode(uint64_t at) override {
    // dynarmic would let user mode read CNTPCT_EL0, and only the core's owner knows the time.
    constexpr uint32_t kReadPhysicalCounter = 0xd53b'e020, kUndefined = 0;
    const std::optional<uint32_t> word = at % 4 ? std::nullopt : fetch<uint32_t>(at);
    return word && (*word & ~0x1fU) == kReadPhysicalCounter ? kUndefined : word;
  }
  A64::Vector MemoryRead128(uint64_t at) override { return read<A64::Vector>(at); }
  void MemoryWrite128(uint64_t at, A64::Vector value) override { write(at, value); }
  bool MemoryWriteExclusive128(uint64_t at, A64::Vector value, A64::Vector expected) override {
    return write_if_unchanged(at, value, expected);
  }

  void InterpreterFallback(uint64_t pc, size_t /*count*/) override {
    ExceptionRaised(pc, A64::Exception::UnallocatedEncoding);
  }

  void ExceptionRaised(uint64_t pc, A64::Exception exception) override {
    using enum A64::Exception;
    if (exception >= WaitForInterrupt && exception <= Yield) return;
    if (exception == NoExecuteFault) forget_code(pc, 4);  // It may be mapped later.
    jit_->SetPC(pc);
    stop_.use = Use::kExecute;
    stop_.address = pc;
    stop(exception == Breakpoint       ? Stop::kBreakpoint
         : exception == NoExecuteFault ? Stop::kAbort
                                       : Stop::kUndefined);
  }

  void InstructionCacheOperationRaised(A64::InstructionCacheOperation /*op*/,
                                       uint64_t address) override {
    constexpr uint64_t kLine = 64;
    forget_code(address & -kLine, kLine);
  }

  // dynarmic requires it, but never sees the instruction that would call it.
  uint64_t GetCNTPCT() override { std::abort(); }

  uint64_t thread_id_ = 0;
  uint64_t read_only_thread_id_ = 0;
};

}  // namespace

std::unique_ptr<Core> make_a64_core(const CoreOptions& options, Bus& bus) {
  return std::make_unique<A64Core>(options, bus);
}

}  // namespace drydock::soc::arm
