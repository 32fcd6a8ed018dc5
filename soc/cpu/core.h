// An ARM core that runs unprivileged instructions, and hands everything else to its owner. It comes
// from a plug-in, which is loaded on first use so that other runs do not pay for it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "soc/clock.h"

namespace drydock::soc::arm {

// A32 includes Thumb-2.
enum class Isa : uint8_t { kA32, kA64 };
enum class Use : uint8_t { kRead, kWrite, kExecute };

// About one a cycle at 528 MHz.
inline constexpr Time kInstructionTime = 2ns;
inline constexpr uint64_t kPageSize = 4096;

inline constexpr unsigned kSp = 13, kLr = 14, kA64Lr = 30, kA64Sp = 31;

// Bits of the A32 status register.
inline constexpr uint32_t kModeBits = 0x1f;
inline constexpr uint32_t kUserMode = 0x10;
inline constexpr uint32_t kThumb = 1 << 5;
inline constexpr uint32_t kIfThenBits = 0x0600'fc00;
inline constexpr uint32_t kFlagBits = 0xf80f'0000;

struct Registers {
  std::array<uint64_t, 32> r{};  // r0 to r14, or x0 to x30 and sp.
  uint64_t pc = 0;
  uint32_t status = 0;
  uint32_t fp_status = 0;              // FPSCR, or FPSR.
  uint32_t fp_control = 0;             // FPCR.
  std::array<uint64_t, 64> vectors{};  // d0 to d31, or q0 to q31.
  uint64_t thread_id = 0;
  uint64_t read_only_thread_id = 0;
};

struct Stop {
  // After the first three, the pc is at the next instruction. After the others it is at this one,
  // which has not taken effect.
  enum Reason : uint8_t { kBudget, kSupervisorCall, kWait, kUndefined, kBreakpoint, kAbort };

  Reason reason = kBudget;
  Use use = Use::kRead;  // These two describe the access that aborted.
  uint64_t address = 0;
  uint64_t executed = 0;
  bool late = false;  // The abort was an earlier instruction's; see CoreOptions.
};

// The first half of a 32-bit Thumb instruction is the upper half of `bits`.
struct Instruction {
  uint32_t bits = 0;
  uint32_t size = 4;
  bool thumb = false;

  static bool is_wide(uint16_t first_half) { return first_half >= 0xe800; }
  bool matches(uint32_t mask, uint32_t value) const { return (bits & mask) == value; }
  uint32_t field(unsigned high, unsigned low) const {
    return bits >> low & ~0U >> (31 - high + low);
  }
  bool bit(unsigned number) const { return bits >> number & 1; }
};

// Memory, by the addresses that the core uses.
class Bus {
 public:
  virtual ~Bus() = default;
  // The bytes lie in one page. False aborts the instruction. This may call Core::map().
  virtual bool access(uint64_t address, std::span<uint8_t> bytes, Use use) = 0;
  // Whether these bytes will stay as they are until forget_code() is called for them.
  virtual bool is_constant(uint64_t address) { return false; }
  // Whether every store to this page would abort, and nothing else will change it during this
  // run().
  virtual bool is_read_only(uint64_t address) { return false; }
};

class Core {
 public:
  virtual ~Core() = default;

  // Runs about `budget` instructions, or exactly one. Overshoots are small, and repeat.
  virtual Stop run(Registers& registers, uint64_t budget) = 0;
  // The A32 instruction at the pc. Its bits are 0 if it cannot be read.
  virtual Instruction instruction_at(const Registers& registers) = 0;

  // The TLB: lets data accesses to the page at `address` go straight to `page`.
  virtual void map(uint64_t address, uint8_t* page, bool writable) = 0;
  virtual void unmap(uint64_t address) = 0;
  virtual void unmap_all() = 0;

  // Code is translated once and kept by its address, until this is called.
  virtual void forget_code(uint64_t address, uint64_t size) = 0;
  // As CLREX does.
  virtual void clear_exclusive() = 0;
};

struct CoreOptions {
  Isa isa = Isa::kA32;
  bool privileged = false;  // WFI stops it, and so do the MSRs that user mode would ignore.
  // Without this it is up to twice as fast, but it runs on after a data abort, and so that must end
  // the program.
  bool precise = true;
};

// These throw an InputError if the plug-in cannot be loaded, or has no memory.
std::unique_ptr<Core> make_core(const CoreOptions& options, Bus& bus);
// One instruction, from the start of `code`.
std::string disassemble(Isa isa, bool thumb, uint64_t address, std::span<const uint8_t> code);

// Where the plug-in is. Set this first.
inline std::string plug_in_folder;

}  // namespace drydock::soc::arm
