// A Cortex-A7 with no kernel under it: the core, with modes, exceptions, CP15 and the MMU round it.
#pragma once

#include <bitset>
#include <exception>
#include <map>

#include "soc/cpu/inspector.h"
#include "soc/cpu/mmu.h"

namespace drydock::soc::arm {

// The program can go no further. The text says why.
class Crash : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Processor : Target, Bus {
 public:
  // As the boot ROM leaves it.
  Processor(SystemBus& bus, PhysAddr entry);

  // Runs a few instructions or, after a WFI, lets time pass to the next event. May throw a Crash.
  void run();
  uint32_t pc() const { return registers_.pc; }
  bool is_waiting() const { return waiting_; }

 private:
  enum Mode : uint8_t {
    kUser = kUserMode,
    kFiq,
    kIrq,
    kSupervisor,
    kAbort = 0x17,
    kUndefined = 0x1b,
    kSystem = 0x1f
  };
  // Each is its offset in the vector table.
  enum class Exception : uint8_t {
    kUndefined = 4,
    kCall = 8,
    kPrefetchAbort = 12,
    kDataAbort = 16,
    kIrq = 24,
    kFiq = 28
  };
  static constexpr uint32_t kFiqMask = 1 << 6, kIrqMask = 1 << 7, kAbortMask = 1 << 8;

  // processor.cc
  Isa isa() const override { return Isa::kA32; }
  Registers& registers() override { return registers_; }
  void kill() override { throw Crash("the debugger has ended the program"); }
  uint32_t mode() const { return registers_.status & kModeBits; }
  bool is_privileged() const { return mode() != kUser; }
  // Where this mode's register is kept just now.
  uint64_t& register_of(uint32_t mode, unsigned number);
  uint64_t& banked(uint32_t mode, unsigned number);
  void set_status(uint32_t status);
  uint32_t vector_of(Exception exception) const;
  void enter(Exception exception);
  // Crashes, and says what `describe` does of the instruction, if there is no vector to go to.
  void take(Exception exception, int signal, const std::function<std::string()>& describe);
  void handle(const Stop& stop);
  void take_abort(const Stop& stop);

  // processor_memory.cc
  bool access(uint64_t address, std::span<uint8_t> bytes, Use use) override;
  bool reach(uint32_t address, MutableBytes bytes, Use use);
  bool peek(uint64_t address, std::span<uint8_t> bytes) override;
  bool poke(uint64_t address, std::span<const uint8_t> bytes) override;
  uint8_t* byte_for_debugger(uint32_t address);
  void note_code(uint32_t address, PhysAddr physical);
  void forget_all_code();
  void flush_tlb();

  // privileged.cc. Each bool is false if the instruction is undefined.
  bool emulate(const Instruction& it);
  bool emulate_arm(const Instruction& it);
  bool emulate_thumb(const Instruction& it);
  bool write_status(bool saved, uint32_t fields, uint32_t value);
  bool read_saved_status(unsigned number);
  bool change_state(uint32_t effect, uint32_t masks, std::optional<uint32_t> new_mode);
  bool return_from_exception(uint32_t address, uint32_t status);
  bool transfer_words(const Instruction& it, uint64_t& base, std::span<uint64_t* const> words,
                      bool up, bool before);
  bool transfer_user_registers(const Instruction& it);
  bool save_or_return(const Instruction& it, bool up, bool before);
  bool has_saved_status() const { return mode() != kUser && mode() != kSystem; }

  // cp15.cc
  bool use_coprocessor(const Instruction& it);
  std::optional<uint32_t> read_cp15(uint32_t key);
  bool write_cp15(uint32_t key, uint32_t value);
  uint32_t* cp15_register(uint32_t key);

  SystemBus& bus_;
  Clock& clock_;
  std::unique_ptr<Core> core_;
  Registers registers_;
  std::array<std::array<uint64_t, 15>, 16> banks_{};  // By the low bits of a mode.
  std::array<uint32_t, 16> saved_status_{};
  bool irq_ = false, fiq_ = false, waiting_ = false;
  bool branched_ = false;  // Whether the instruction being emulated has set the pc.

  Mmu mmu_;
  uint32_t sctlr_ = 0x00c5'0078, vbar_ = 0, fpexc_ = 0;
  uint32_t dfsr_ = 0, dfar_ = 0, ifsr_ = 0, ifar_ = 0;
  std::map<uint32_t, uint32_t> kept_;  // CP15 registers that only hold what is written.

  // What has been translated: by virtual page its physical one, and by that the words.
  std::map<uint32_t, uint32_t> code_pages_;
  std::map<uint32_t, std::bitset<kPageSize / 4>> code_words_;

  // Why the last access failed. Nothing may be thrown through the core.
  uint32_t fault_ = kNoFault;
  bool overwrites_code_ = false;
  std::exception_ptr thrown_;
};

}  // namespace drydock::soc::arm
